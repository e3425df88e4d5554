name: openmm-bioemu-oracle
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pytorch-cpu
  - pytorch_geometric
  - biopython
  - h5py
  - huggingface_hub
  - hydra-core
  - joblib
  - matplotlib-base
  - mdtraj
  - openmm=8.6.1
  - pandas
  - pdbfixer
  - pip
  - pydantic
  - requests
  - scikit-learn
  - scipy
  - seaborn
  - tqdm
