"""The names of what surrounds amino acids in structure files."""

CAPS = {"ACE", "FOR", "NME", "NMA", "NH2", "NHE", "NAC", "CT3"}
# Cofactors whose atoms are named as an amino acid's are.
LOOKALIKES = {"SAH", "SAM", "SFG"}
LAST_OXYGENS = {"OXT", "OT2", "OC2"}
