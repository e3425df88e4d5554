"""Turn samples into starting states for MD: topology.pdb, system.xml, and a State for each seed.

Give a force field, or your own topology and System. Run it again to resume.
"""

import argparse
from pathlib import Path
from typing import Any

import openmm
from openmm import OpenMMException

from ..cluster import connecting
from ..disulfides import Disulfides, resolve
from ..ensemble import Ensemble
from ..files import toPath
from ..forces import deserializeXml
from ..progress import logger
from ..seeding import seedfolder
from ..seeding.preparation import findUsableFrames
from ..seeding.seeder import Seeder
from ..seeding.seedrecord import RECORD
from ..structures import readWithOpenMM
from ..text import readLines
from ..values import toThreads
from .inputs import quantity
from .proteintable import Entry
from .scaling import addScalingArguments, change, runEach
from .trust import addTrustCodeArgument

DEFAULT_SEEDS, LARGEST_SYSTEM = 10, 2_000_000_000
# The flags that set up a System, and their names in Seeder.fromForceField()
PREPARATION = {"force_field": "forceField", "ph": "pH", "ionic_strength": "ionicStrength"}
PREPARATION |= {name: name for name in ("solvent", "disulfides", "padding")}


def addArguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("samples", help="a sample folder or any other ensemble; with --proteins, a folder of them")
    parser.add_argument("--samples-topology", help="the topology of a trajectory")
    parser.add_argument("--output-dir", "-o", type=toPath, default=Path("seeds"), help="default: seeds")
    parser.add_argument("--num-seeds", "-n", help=f"a number of diverse frames (default: {DEFAULT_SEEDS}), or all")
    parser.add_argument("--method", default="medoids", help="medoids (the default), or k-centers for outliers")
    parser.add_argument("--region", default="all", help="the residues whose RMSD tells frames apart, such as 5-40,52")
    addTrustCodeArgument(parser)
    group = parser.add_argument_group("from a force field")
    group.add_argument("--force-field", action="extend", nargs="+", metavar="XML", help="default: amber14-all.xml")
    group.add_argument("--solvent", help="implicit (the default) or explicit")
    group.add_argument("--ph", "--pH", type=float, help="default: 7")
    group.add_argument("--disulfides", help="such as 5-55,14-38; auto; or none (required if the backbone has any)")
    group.add_argument("--padding", type=quantity, help="between images (default: 0.2 nm more than the cutoff)")
    group.add_argument("--ionic-strength", type=float, metavar="MOLAR", help="of NaCl (default: 0.15)")
    group = parser.add_argument_group("for your own atoms")
    group.add_argument("--topology", type=toPath, help="a PDB or mmCIF file")
    group.add_argument("--system", type=toPath, help="its System, as XML")
    group.add_argument("--ligands", default="refuse", help="refuse (the default), or carry each with its pocket")
    group = parser.add_argument_group("relaxation")
    group.add_argument("--iterations", type=int, help="of minimization")
    group.add_argument("--equilibrate", type=quantity, default=0, metavar="TIME", help="restrained MD, such as 20ps")
    group.add_argument("--temperature", type=quantity, default=300, help="default: 300K")
    group.add_argument("--platform", help="an OpenMM platform (default: the fastest)")
    group.add_argument("--threads", type=int, help="for the CPU platform (default: the cores that the job may use)")
    addScalingArguments(parser)


def select(ensemble: Ensemble, options: argparse.Namespace, disulfides: Disulfides) -> Ensemble:
    text = (options.num_seeds or "").strip().lower()
    if text == "all":
        return ensemble
    if text and not text.isdecimal():
        raise OpenMMException(f'--num-seeds must be a whole number or all, not "{text}".')
    usable = findUsableFrames(ensemble, resolve(ensemble, disulfides))
    if len(usable) < len(ensemble):
        logger.info(
            "Choosing among %d of the %d frames. The others fail the bioemu filter, or cannot form the disulfides.",
            len(usable),
            len(ensemble),
        )
    count = int(text) if text else min(DEFAULT_SEEDS, int((usable.getWeights() > 0).sum()))
    return usable.selectDiverse(count, options.method, region=options.region)


def readSystem(path: Path, trustCode: bool = False) -> openmm.System:
    return deserializeXml("".join(readLines(path, LARGEST_SYSTEM)), path, openmm.System, trustCode)


def getOptions(options: argparse.Namespace) -> dict[str, Any]:
    return {
        "platform": options.platform,
        "properties": {} if options.threads is None else {"Threads": toThreads(options.threads)},
        "equilibration": options.equilibrate,
        "temperature": options.temperature,
    } | ({} if options.iterations is None else {"iterations": options.iterations})


def prepareFromForceField(ensemble: Ensemble, options: argparse.Namespace) -> tuple[Seeder, Ensemble]:
    if options.ligands != "refuse":
        raise OpenMMException("--ligands needs the --topology and the --system that have them.")
    given = {name: value for flag, name in PREPARATION.items() if (value := getattr(options, flag)) is not None}
    # Settled on the whole ensemble, since a guess from a few diverse frames could differ.
    residues = list(ensemble.topology.residues())
    given["disulfides"] = [[residues[index] for index in pair] for pair in resolve(ensemble, options.disulfides)]
    frames = select(ensemble, options, given["disulfides"])
    pressure = 1 if options.solvent == "explicit" else None
    seeder = Seeder.fromForceField(
        frames, **given, trustCode=options.trust_code, pressure=pressure, **getOptions(options)
    )
    return seeder, frames


def prepareFromSystem(ensemble: Ensemble, options: argparse.Namespace) -> tuple[Seeder, Ensemble]:
    if options.topology is None or options.system is None:
        raise OpenMMException("--topology and --system go together. A trajectory's topology is --samples-topology.")
    if given := [flag for flag in PREPARATION if getattr(options, flag) is not None]:
        raise OpenMMException(f"--{given[0].replace('_', '-')} does not apply, since the System settles that.")
    structure, system = readWithOpenMM(options.topology), readSystem(options.system, options.trust_code)
    positions = structure.getPositions(asNumpy=True)
    seeder = Seeder(structure.topology, system, positions=positions, ligands=options.ligands, **getOptions(options))
    residues = list(ensemble.topology.residues())
    pairs = seeder._createBuilder(ensemble).getDisulfides()
    return seeder, select(ensemble, options, [[residues[index] for index in pair] for pair in pairs])


def seedOne(options: argparse.Namespace) -> str:
    outputDirectory = options.output_dir
    seedfolder.checkOwnership(outputDirectory)
    prepare = prepareFromForceField if options.topology is None and options.system is None else prepareFromSystem
    with connecting(options.scheduler) as client:
        seeder, frames = prepare(Ensemble.load(options.samples, options.samples_topology), options)
        logger.info("Seeding %d frames, with %d atoms each.", len(frames), seeder.topology.getNumAtoms())
        if options.shard:
            seeder.seedShard(frames, outputDirectory, options.shard.index, options.shard.count)
            return (
                f"This shard is done. After the last, the same command without --shard merges them in {outputDirectory}"
            )
        states = seeder.seedToFolder(frames, outputDirectory, client=client)
    failed = f"; {RECORD} says why {len(seeder.failures)} frames gave none" if seeder.failures else ""
    return f"{len(states)} seeds are in {outputDirectory}{failed}"


def seedEntry(options: argparse.Namespace, entry: Entry) -> str:
    folders = {"samples": toPath(options.samples) / entry.name, "output_dir": options.output_dir / entry.name}
    return seedOne(change(options, disulfides=entry.disulfides or options.disulfides, **folders))


def run(options: argparse.Namespace) -> None:
    if options.proteins:
        runEach(seedEntry, options)
    else:
        print(seedOne(options))
