name: phasebox-web
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - nodejs>=24
  - esbuild=0.28
