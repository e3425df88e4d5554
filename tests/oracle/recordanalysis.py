"""Records the answers of `bioemu-benchmarks` and TM-align in tests/data/analysis, in a few minutes.

    .conda-oracle/bin/python tests/oracle/recordanalysis.py

It needs OPENMM_BIOEMU_TEST_DATA. The package would download US-align, so TM-align gets its residue pairs instead.
"""

import json
import os
from pathlib import Path
from unittest import mock

import mdtraj
import numpy as np
import tmtools
from Bio import Align
from bioemu_benchmarks.benchmarks import Benchmark
from bioemu_benchmarks.eval.folding_free_energies.evaluate import evaluate_folding_free_energies
from bioemu_benchmarks.eval.md_emulation.evaluate import evaluate_md_emulation
from bioemu_benchmarks.eval.multiconf import align, evaluate, summary_metrics, unfolding_evaluate
from bioemu_benchmarks.samples import IndexedSamples, filter_unphysical_samples, find_samples_in_dir
from bioemu_benchmarks.utils import get_physical_traj_indices

SHARED = Path(os.environ["OPENMM_BIOEMU_TEST_DATA"])
OUTPUT = Path(__file__).parents[1] / "data/analysis"
NAMES = {
    Benchmark.MULTICONF_OOD60: "ood60",
    Benchmark.MULTICONF_DOMAINMOTION: "domain-motion",
    Benchmark.MULTICONF_CRYPTICPOCKET: "cryptic-pockets",
    Benchmark.SINGLECONF_LOCALUNFOLDING: "local-unfolding",
}
METRICS = {"dssp_acc": "dssp", "fnc_unfold_f": "native-contacts"}
PairwiseAligner = Align.PairwiseAligner


def createAligner(mode, open_gap_score):
    """With the gap scores of Biopython 1.85, which the package pins."""
    return PairwiseAligner(mode=mode, open_gap_score=open_gap_score, extend_gap_score=0)


def tmAlign(first, second, pairs):
    """The two TM-scores of CA coordinates in nm, given pairs of their indices."""
    rows, done = ["", ""], (0, 0)
    for i, j in [*pairs, (len(first), len(second))]:
        gaps, end = (i - done[0], j - done[1]), "A" * (i < len(first))
        rows = [rows[0] + "A" * gaps[0] + "-" * gaps[1] + end, rows[1] + "-" * gaps[0] + "A" * gaps[1] + end]
        done = i + 1, j + 1
    result = tmtools.tm_align(10.0 * first, 10.0 * second, "A" * len(first), "A" * len(second), alignment=rows)
    return result.tm_norm_chain1, result.tm_norm_chain2


def getCentres(trajectory):
    return trajectory.xyz[:, trajectory.top.select("name CA")].astype(float)


def tmScoreOfFiles(*files):
    first, second = (mdtraj.load(file) for file in files)
    places = [{residue.resSeq: residue.index for residue in each.top.residues} for each in (first, second)]
    pairs = [(places[0][i], places[1][j]) for i, j in align.seq_pairwise_align_trajs(first, second)]
    return max(tmAlign(getCentres(first)[0], getCentres(second)[0], pairs))


def index(benchmark):
    return IndexedSamples.from_benchmark(benchmark, find_samples_in_dir(SHARED / "benchmark-samples" / benchmark.value))


def evaluateCase(benchmark, case, files):
    folders = {"references_dir": f"{benchmark.asset_dir}/reference", "sequence_samples": files}
    folders["references_localresidinfo_dir"] = f"{benchmark.asset_dir}/local_residinfo"
    if benchmark == Benchmark.SINGLECONF_LOCALUNFOLDING:
        return unfolding_evaluate.evaluate_singleconf_unfolding_test_case(case, **folders).metrics_against_references
    return evaluate.evaluate_test_case(
        case, metric_types=evaluate.MULTICONF_METRIC_TYPES, **folders
    ).metrics_against_references


def recordConformations(values, summaries):
    for benchmark, name in NAMES.items():
        results = {}
        for case, files in sorted(index(benchmark).test_case_to_sequencesamples.items()):
            files = sorted(files, key=lambda file: file.trajectory_file)
            valid = np.concatenate(
                [np.isin(range(len(t := file.get_traj())), get_physical_traj_indices(t)) for file in files]
            )
            values[f"{name}/{case}/valid"] = valid
            for metric, array in evaluateCase(benchmark, case, files).items():
                array = array.reshape(len(valid), -1)
                if valid.any():
                    results.setdefault(metric, {})[case] = array[valid]
                if metric != "fnc_unfold_u":
                    values[f"{name}/{case}/{METRICS.get(metric, metric.value)}"] = np.float32(
                        array / (10 if metric == "rmsd" else 1)
                    )
        for metric, byCase in results.items():
            np.random.seed(0)
            points, curves = summary_metrics.coverage_bootstrap(byCase, metric)
            recall = np.mean([mean for mean, _ in summary_metrics.k_recall_bootstrap(byCase, metric).values()])
            summaries[f"{name}/{metric.value}"] = {
                "end": points[-1],
                "curve": curves.mean(0).round(4).tolist(),
                "best": float(recall),
            }


def recordEnergies(values, summaries):
    emulation = evaluate_md_emulation(filter_unphysical_samples(index(Benchmark.MD_EMULATION))[0])
    summaries["md-emulation"] = emulation.get_aggregate_metrics()
    values.update({f"md-emulation/{case}/projection": array for case, array in emulation.sample_projections.items()})
    folding = evaluate_folding_free_energies(filter_unphysical_samples(index(Benchmark.FOLDING_FREE_ENERGIES))[0])
    summaries["folding-free-energies"] = dict(folding.free_energies_per_system["dg_pred"].astype(float))
    values.update(
        {f"folding-free-energies/{case}/soft-contacts": array for case, array in folding.fnc_per_system.items()}
    )


def recordTmScores(values):
    """Of each frame against the first."""
    for name, file, topology, stride in (
        ("adk", "md/adk-dims/adk_dims.dcd", "md/adk-dims/adk.psf", 4),
        ("trpcage", "md/trpcage-nmr-formats/1l2y.xtc", "md/trpcage-nmr-formats/1l2y.pdb", 1),
        ("6obk", "ensembles/6obk-500/samples.xtc", "ensembles/6obk-500/topology.pdb", 5),
    ):
        frames = getCentres(mdtraj.load(SHARED / file, top=SHARED / topology))[::stride]
        values[f"tm-align/{name}"] = [
            tmAlign(frames[0], frame, [(i, i) for i in range(len(frame))])[0] for frame in frames
        ]


if __name__ == "__main__":
    recorded, averages = {}, {}
    with (
        mock.patch.object(Align, "PairwiseAligner", createAligner),
        mock.patch.object(evaluate, "tm_score", tmScoreOfFiles),
        mock.patch.object(evaluate, "Parallel", lambda n_jobs: lambda calls: [call(*a, **k) for call, a, k in calls]),
        mock.patch.object(evaluate, "get_metrics_between_references"),
    ):
        recordTmScores(recorded)
        recordEnergies(recorded, averages)
        recordConformations(recorded, averages)
    OUTPUT.mkdir(exist_ok=True)
    np.savez_compressed(OUTPUT / "values.npz", **recorded)
    (OUTPUT / "summaries.json").write_text(json.dumps(averages) + "\n")
