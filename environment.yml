name: phasebox
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - cxx-compiler=2.0.0
  - cmake=4.4
  - ninja=1.13
  # Window
  - sdl2=2.32
  - glad=0.1.36
  - glm=1.0
  - imgui=1.92.3
  - libvulkan-headers=1.4  # Dear ImGui's CMake package asks for them
  - fontconfig=2.18
  - font-inter=4.1
  - font-ttf-dejavu-sans-mono=2.37
  - font-ttf-source-code-pro=2.038
  # Numerics
  - eigen=5.0
  - libhwy=1.4
  - tbb-devel=2023.1
  # Text and files
  - fmt=12
  - libiconv=1.18
  - fast_float=8.1
  - tomlplusplus=3.3
  - cli11=2.7
  - nlohmann_json=3.12
  - libpng=1.6
  - zlib=1.3
  - giflib=6.1
  - plutovg=1.3
  # Tests
  - gtest=1.17
  - rapidcheck=2023.4.13
