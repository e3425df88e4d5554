output: ../training
network:
  dim_model: 4
  dim_pair: 2
  dim_hidden: 4
  num_layers: 1
  num_heads: 1
datasets:
- structures: peptide
  embedding: learned
  validation: 0.34
steps: 4
batch_size: 2
learning_rate: 0.001
checkpoint_every: 2
validation_draws: 1
threads: 1
