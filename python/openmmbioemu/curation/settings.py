from dataclasses import dataclass, field, fields
from typing import Any

from openmm import OpenMMException


def setting(default: Any, most: float, meaning: str) -> Any:
    return field(default=default, metadata={"most": most, "help": meaning})


@dataclass(frozen=True)
class CurationSettings:
    """The thresholds, in the order of the stages. Their defaults are the BioEmu paper's."""

    identity: float = setting(0.8, 1, "of the sequences in a cluster")
    coverage: float = setting(0.7, 1, "of their alignments")
    familyIdentity: float = setting(0.3, 1, "of clusters of which only the largest stays")
    minMembers: int = setting(10, 10**9, "in a cluster")
    structureIdentity: float = setting(0.7, 1, "of structures that one represents")
    structureCoverage: float = setting(0.9, 1, "of their alignments")
    structureTmScore: float = setting(0.95, 1, "the least among them; Foldseek has no use for it")
    minRepresentatives: int = setting(2, 10**9, "in a cluster")
    maxCoil: float = setting(0.5, 1, "the share that some representative must be within")
    maxTmScore: float = setting(0.9, 1, "between two representatives that both stay")
    minPlddt: float = setting(80.0, 100, "the mean that some representative must be above")
    maxPlddtSpread: float = setting(15.0, 100, "the standard deviation that the same one must be below")
    structureClusterer: str = field(default="tm-score", metadata={"help": "tm-score, or foldseek to run that program"})

    def __post_init__(self) -> None:
        for one in fields(self):
            if "most" in one.metadata and not 0 <= getattr(self, one.name) <= one.metadata["most"]:
                raise OpenMMException(
                    f"{one.name} must be from 0 to {one.metadata['most']}, not {getattr(self, one.name)}."
                )
        if self.structureClusterer not in ("tm-score", "foldseek"):
            raise OpenMMException(f'The clusterer is tm-score or foldseek, not "{self.structureClusterer}".')
