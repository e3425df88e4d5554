"""The test cases and their reference data."""

import csv
import glob
import importlib.util
import json
from dataclasses import dataclass
from pathlib import Path

from openmm import OpenMMException

# Each benchmark's folder in the data, and the number of samples that its authors recommend
BENCHMARKS = {
    "ood60": ("multiconf_benchmark_*/ood60", 4000),
    "domain-motion": ("multiconf_benchmark_*/domainmotion", 4000),
    "cryptic-pockets": ("multiconf_benchmark_*/crypticpocket", 4000),
    "local-unfolding": ("multiconf_benchmark_*/localunfolding", 4000),
    "md-emulation": ("md_emulation_benchmark_*/md_emulation", 10000),
    "folding-free-energies": ("folding_free_energies_benchmark_*/folding_free_energies", 200),
}


@dataclass
class Case:
    benchmark: str
    name: str
    folder: Path
    sequences: list[str]
    # Its row of references.csv or system_info.csv
    facts: dict[str, str]

    @property
    def numSamples(self) -> int:
        return int(self.facts.get("num_samples", BENCHMARKS[self.benchmark][1]))

    @property
    def references(self) -> list[Path]:
        if self.benchmark == "folding-free-energies":
            return [self.folder / "reference_wildtypes" / f"{self.name.partition('__')[0]}.pdb"]
        return sorted((self.folder / "reference" / self.name).glob("*.pdb"))

    @property
    def relatedReferences(self) -> list[Path]:
        """Its references, and those of the same protein in the other benchmarks."""
        return sorted({*self.references, *self.folder.parent.glob(f"*/reference/{glob.escape(self.name)}/*.pdb")})

    def getRegions(self) -> tuple[str, str] | None:
        """The residues that are measured, and those that are fitted, if this case is local."""
        path = self.folder / "local_residinfo" / f"{self.name}.json"
        if not path.exists():
            return None
        ranges = json.loads(path.read_bytes())
        measured, fitted = (
            ",".join(
                f"{1 if first is None else first}-{10**6 if last is None else last}?"
                for first, last in ranges[key] or []
            )
            or "all"
            for key in ("metric_resid_ranges", "alignment_resid_ranges")
        )
        return measured, fitted


def findData(folder: Path | None) -> Path:
    """The package is only looked at, so it can be installed without its dependencies."""
    if folder is None:
        package = importlib.util.find_spec("bioemu_benchmarks")
        if package is None or not package.submodule_search_locations:
            raise OpenMMException(
                "The reference data is in the bioemu-benchmarks package, so run `pip install --no-deps "
                "--ignore-requires-python bioemu-benchmarks`, or give its folder with --data."
            )
        folder = Path(package.submodule_search_locations[0])
    for candidate in (folder, folder / "assets", folder / "bioemu_benchmarks/assets"):
        if any(candidate.glob("*_benchmark_*")):
            return candidate
    raise OpenMMException(f"{folder} does not hold the assets of the bioemu-benchmarks package.")


def readTable(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def readCases(data: Path, benchmark: str) -> list[Case]:
    folder = max(data.glob(BENCHMARKS[benchmark][0]), default=None)
    if folder is None:
        raise OpenMMException(f"{data} has no data for {benchmark}.")
    tables = (readTable(folder / name) for name in ("references.csv", "system_info.csv") if (folder / name).exists())
    facts = {row.get("test_case") or row["name"]: row for table in tables for row in table}
    cases: dict[str, Case] = {}
    for row in readTable(folder / "testcases.csv"):
        name = row["test_case"]
        cases.setdefault(name, Case(benchmark, name, folder, [], facts.get(name, {}))).sequences.append(row["sequence"])
    return list(cases.values())
