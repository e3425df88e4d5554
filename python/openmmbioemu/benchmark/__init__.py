"""The benchmarks of the BioEmu paper, on the reference data of the bioemu-benchmarks package."""
