# An OpenCL device for the tests. It stays apart from the product, since OpenMM would prefer it to the CPU platform.
name: openmm-bioemu-opencl
channels:
  - conda-forge
dependencies:
  - pocl-cpu
