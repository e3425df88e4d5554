"""Score methods side by side on the benchmarks of the BioEmu paper.

Each folder is searched for trajectories and structures, which are assigned to the cases by their sequence, or else by a
folder or a file that is named after the case.
"""

import argparse
import hashlib
from copy import copy
from pathlib import Path

from openmm import OpenMMException

from ..benchmark.cases import BENCHMARKS, Case, findData, readCases
from ..benchmark.results import createReport, score
from ..benchmark.samples import SampleFile, findSampleFiles, loadValid, removeDuplicatePaths
from ..benchmark.scoring import METRICS
from ..embedding import checkEmbeddingSource
from ..files import toPath
from ..progress import logger, showProgress
from ..protein import readProtein
from ..report.page import abbreviate
from .inputs import addOutputArgument, groupByName
from .sampling import addSamplingArguments, createGenerator, trySettings


def addArguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("methods", nargs="+", metavar="NAME=DIR", help="a folder of samples for each method")
    parser.add_argument("--benchmarks", action="extend", nargs="+", choices=list(BENCHMARKS), help="default: all")
    parser.add_argument("--cases", action="extend", nargs="+", help="only the cases with these names")
    parser.add_argument("--metrics", action="extend", nargs="+", choices=METRICS, help="default: all")
    parser.add_argument("--data", type=toPath, help="the bioemu-benchmarks package's folder, if it is not installed")
    parser.add_argument(
        "--sample",
        action="store_true",
        help="first sample the cases into the first folder, resumably; --msa may be a folder of CASE.a3m files",
    )
    parser.add_argument("--num-samples", type=int, help="for each case (default: as the benchmark's authors recommend)")
    addOutputArgument(parser, "benchmark")
    addSamplingArguments(parser, None)


def sampleCase(case: Case, sequence: str, folder: Path, options: argparse.Namespace) -> None:
    own, protein, mutations = copy(options), readProtein(sequence), []
    if options.msa and toPath(options.msa).is_dir():
        # Constructs and mutants share their protein's alignment.
        base, _, changes = case.name.partition("__")
        files = [toPath(options.msa) / f"{name}.a3m" for name in (case.name, base)]
        own.msa, own.fit_alignment = str(next(filter(Path.exists, files), files[0])), True
        mutations = changes.split("_") if changes and own.msa != str(files[0]) else []
    name = case.name + (f"-{hashlib.sha256(sequence.encode()).hexdigest()[:8]}" if len(case.sequences) > 1 else "")
    generator = createGenerator(protein, own, mutations)
    generator.sampleToFolder(folder / case.benchmark / name, options.num_samples or case.numSamples, options.base_seed)


def describeReferenceCopies(method: str, files: list[SampleFile]) -> str:
    frameCount = sum(len(file.referenceFrames) for file in files)
    return (
        f"{frameCount} frames of {method} are copies of reference structures, and are not scored. They are in "
        f"{abbreviate([str(file.path) for file in files])}."
    )


def run(options: argparse.Namespace) -> None:
    options.output_dir.checkOwnership()
    if options.sample:
        trySettings(options)
    data, folders = (
        findData(options.data),
        {name: list(map(toPath, paths)) for name, paths in groupByName(options.methods).items()},
    )
    cases = [
        case for benchmark in dict.fromkeys(options.benchmarks or BENCHMARKS) for case in readCases(data, benchmark)
    ]
    known = {sequence for case in cases for sequence in case.sequences}
    if unknown := set(options.cases or []) - {case.name for case in cases}:
        raise OpenMMException(f"There is no case {min(unknown)} in these benchmarks.")
    cases = [case for case in cases if case.name in (options.cases or [case.name])]
    if options.sample:
        checkEmbeddingSource(options.embedding, (sequence for case in cases for sequence in case.sequences))
    for number, case in enumerate(cases if options.sample else [], 1):
        logger.info("Case %d of %d: %s", number, len(cases), case.name)
        for sequence in case.sequences:
            sampleCase(case, sequence, next(iter(folders.values()))[0], options)

    filtering, results, remarks = options.filter != "none" and options.filter_samples is not False, [], []
    for method, paths in folders.items():
        files, used = [file for path in paths for file in findSampleFiles(path, cases, known)], set()
        if copies := removeDuplicatePaths([file for file in files if file.referenceFrames]):
            remarks.append(describeReferenceCopies(method, copies))
            files = [file for file in files if file.hasSamples]
        with showProgress(method, len(cases)) as show:
            for done, case in enumerate(cases, 1):
                if own := [file for file in files if file.belongsTo(case, known)]:
                    used |= {file.path for file in own}
                    ensembles, frameCount = loadValid(removeDuplicatePaths(own), filtering)
                    results.append(score(method, case, ensembles, frameCount, options.metrics or list(METRICS)))
                show(done)
        if not used:
            problem = f"None of the {len(files)} sample files of {method} has the sequence or the name of a case."
            raise OpenMMException(f"{problem} {remarks[-1]}" if copies else problem)
        if unused := [file.path for file in files if file.path not in used]:
            remarks.append(f"{len(unused)} files of {method}, such as {unused[0]}, belong to none of these cases.")
    report = createReport(results, cases, list(folders), filtering)
    for remark in remarks:
        report.addRemark(remark)
    report.write(options.output_dir)
