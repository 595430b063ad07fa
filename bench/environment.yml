# Peers for the benchmark alone. LAMMPS and Box2D come from the system: see docs/performance.md.
name: phasebox
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libboost-headers=1.91
  - rebound=5.0.1
