name: openmm-bioemu
channels:
  - conda-forge
dependencies:
  # Run time
  - python=3.13
  - openmm=8.6.1
  - libtorch 2.14.* cpu*
  - onednn 3.* omp*
  - libhwy>=1.4
  - clblast
  - cuda-version>=12.9,<=13.0 # OpenMM's run-time compiler, NVRTC, must be no newer than the driver.
  - libzip
  - yaml-cpp
  - nlohmann_json
  - openssl
  - zlib
  - numpy
  - mdtraj
  - gemmi
  - netcdf4
  - matplotlib-base
  - httpx
  - huggingface_hub
  - pyyaml
  - scipy
  - tqdm
  - distributed
  # Build. SWIG's runtime version has to match the one that wrapped OpenMM.
  - gxx=16
  - cmake>=4.4
  - ninja
  - ccache
  - eigen
  - cuda-crt-dev_linux-64
  - cuda-cudart-dev
  - cuda-driver-dev
  - cuda-nvrtc-dev
  - libcublas-dev
  - libcufft-dev
  - swig=4.5
  - scikit-build-core
  - pip
  # Tests and checks
  - gtest
  - pytest
  - mdanalysis
  - pymbar-core
  - dask-jobqueue
  - clang-22 # For libFuzzer, and the headers that clang-tidy needs
  - clang-format=22
  - clang-tools=22
  - ruff
  - mypy
