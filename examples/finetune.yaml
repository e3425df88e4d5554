# Fine-tunes a released model on one trajectory: openmm-bioemu train finetune.yaml
# Paths start from this file's folder. Afterwards: openmm-bioemu sample protein.a3m 1000 out --model finetuned
output: finetuned
model: bioemu-v1.1
datasets:
  - structures: md.xtc # Solvent is ignored, and the protein is made whole.
    topology: md.pdb
    msa: protein.a3m # Residues of its query that the trajectory lacks are masked.
    validation: 0.1 # The last tenth of the run
steps: 2000
batch_size: 16
learning_rate: 1e-5
