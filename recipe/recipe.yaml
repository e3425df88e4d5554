# rattler-build build --recipe recipe --channel conda-forge
package:
  name: openmm-bioemu
  version: 0.1.0

source:
  path: ..

build:
  number: 0
  script: python -m pip install . --no-deps --no-build-isolation
  python:
    entry_points:
      - openmm-bioemu = openmmbioemu.commands:main
  dynamic_linking:
    missing_dso_allowlist: [libcuda.so.1] # The driver's

requirements:
  build:
    - gxx_linux-64 16.*
    - cmake >=4.4
    - ninja
    - swig 4.5.*
  host:
    - python 3.13.*
    - pip
    - scikit-build-core
    - numpy
    - openmm 8.6.*
    - libtorch 2.14.* cpu*
    - onednn 3.* omp*
    - libhwy >=1.4
    - clblast
    - libzip
    - yaml-cpp
    - nlohmann_json
    - openssl
    - zlib
    - eigen
    - cuda-version >=12.9,<=13.0
    - cuda-crt-dev_linux-64
    - cuda-cudart-dev
    - cuda-driver-dev
    - cuda-nvrtc-dev
    - libcublas-dev
    - libcufft-dev
  run:
    - python
    - ${{ pin_compatible("openmm", upper_bound="x.x") }}
    # Otherwise the solver takes the newest NVRTC, whose PTX a driver of an older minor version rejects.
    - ${{ pin_compatible("cuda-version", lower_bound="x.x", upper_bound="x.x") }}
    - onednn 3.* omp*
    - gemmi
    - httpx
    - huggingface_hub
    - matplotlib-base
    - mdtraj
    - netcdf4
    - pyyaml
    - scipy
    - tqdm

tests:
  - script:
      - openmm-bioemu sample NLYIQWLKDGGPSSGRPPPS 20 samples --model demo
      - openmm-bioemu seed samples --num-seeds 1
      - openmm-bioemu coverage samples --references seeds/topology.pdb

about:
  summary: Protein ensembles from BioEmu, inside OpenMM
  license: MIT
  license_file: LICENSE
