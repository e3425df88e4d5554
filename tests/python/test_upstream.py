"""Comparisons with the bioemu package: its recorded answers, its real output, and where it is installed, itself."""

import json

import mdtraj
import numpy as np
import pytest
import seeded
from conftest import CHIGNOLIN, DATA, TRPCAGE
from measures import DISTRIBUTIONS, MEASURES, SEQUENCES, distributionFile, measure
from scipy import stats
from scipy.spatial.transform import Rotation

from openmmbioemu import Embedding, Ensemble, Generator, native
from openmmbioemu.models import RELEASED, getMissingFiles

# The chance of a false alarm in one case, shared among its measures and its valid fraction
LEVEL = 0.01 / (len(MEASURES) + 1)


def compareDistributions(case, precision, count):
    """The p-values of two-sample tests against upstream's samples."""
    protein, sampler, dropout, noise, _ = case
    generator = Generator(SEQUENCES[protein], "demo", properties={"Precision": precision})
    generator.setSampler(sampler)
    generator.setDropout(dropout)
    if noise is not None:
        generator.setNoise(noise)
    return compareWithRecord(generator, case, count)


def compareWithRecord(generator, case, count):
    generator.setMaxAttempts(count)
    run, batches = native.SamplingRun(generator._native, count, 1), []
    while not run.isFinished():
        batches.append(run.generate())
        run.add(*batches[-1])
    ours, theirs = (
        measure(np.concatenate([batch[0] for batch in batches])),
        np.load(DATA / "distributions" / distributionFile(*case)),
    )
    counts = [[run.getNumAccepted(), count - run.getNumAccepted()], [theirs["valid"].sum(), (~theirs["valid"]).sum()]]
    values = dict(zip(MEASURES, stats.ks_2samp(ours, theirs["measures"]).pvalue, strict=True))
    return values | {"valid fraction": stats.fisher_exact(counts).pvalue}


@pytest.mark.parametrize("case", DISTRIBUTIONS, ids=lambda case: distributionFile(*case))
def test_distributions_cannot_be_told_from_upstreams(case):
    values = compareDistributions(case, "fast", 400)
    assert min(values.values()) > LEVEL, values


@pytest.mark.slow
@pytest.mark.parametrize("precision", ["single", "fast"])
@pytest.mark.parametrize("case", DISTRIBUTIONS, ids=lambda case: distributionFile(*case))
def test_large_samples_cannot_be_told_from_upstreams(case, precision):
    values = compareDistributions(case, precision, 3000)
    assert min(values.values()) > LEVEL, values


def test_the_comparison_notices_missing_dropout(generator):
    assert min(compareWithRecord(generator, ("chignolin", "dpm", 0.1, None, 0), 400).values()) < LEVEL


@pytest.mark.parametrize("name", ["chignolin-a", "ubiquitin-200", "6obk-500", "6obk-500-fast-sampler"])
def test_real_frames_give_upstreams_atoms_and_verdicts(shared, smallModel, name):
    folder = shared / "ensembles" / name
    batches = [np.load(file) for file in sorted(folder.glob("batch_*.npz"))]
    sequence = batches[0]["sequence"].item()
    frames = [np.concatenate([batch[key] for batch in batches]) for key in ("pos", "node_orientations")]
    generator = Generator(sequence, smallModel, embedding=Embedding(sequence, *seeded.embedding(len(sequence))))
    run = native.SamplingRun(generator._native, len(frames[0]), 0)
    atoms = run.add(*frames)
    dropped = [reject["attempt"] for reject in json.loads(run.getProvenance())["rejected"]]
    assert dropped == json.loads((DATA / "dropped.json").read_text())[name]

    stored = Ensemble.load(folder)
    if len(stored) == len(frames[0]):  # Written with the filter off
        stored = stored[list(run.getAcceptedAttempts())]
    theirs = stored.toMDTraj()
    assert [atom.name for atom in theirs.topology.atoms] == [atom.name for atom in generator.getTopology().atoms()]
    for ours, expected in zip(atoms, theirs.xyz, strict=True):
        ours, expected = ours - ours.mean(0), expected - expected.mean(0)
        # An XTC file rounds to 0.001 nm.
        assert np.abs(Rotation.align_vectors(expected, ours)[0].apply(ours) - expected).max() < 1e-3


def test_the_benchmark_package_reads_our_folder(oracle, generator, tmp_path):
    generator.sampleToFolder(tmp_path, 4)
    code = """
import sys, mdtraj
from bioemu_benchmarks.samples import assert_topology_has_backbone_atoms, find_samples_in_dir
[files] = find_samples_in_dir(sys.argv[1])
assert_topology_has_backbone_atoms(mdtraj.load_topology(files.topology_file))
print(len(files.get_traj()), files.get_traj().top.to_fasta()[0])
"""
    assert oracle(code, tmp_path).split() == ["4", CHIGNOLIN]
    assert len(mdtraj.load(tmp_path / "samples.xtc", top=tmp_path / "topology.pdb")) == 4


@pytest.fixture(params=RELEASED)
def released(request):
    if getMissingFiles(request.param):
        pytest.skip(f"{request.param} is not in the cache")
    return request.param


@pytest.mark.released
def test_released_weights_make_valid_chignolin(released, shared):
    [file] = shared.glob("embeddings/chig*single.npy")
    assert Generator(CHIGNOLIN, released, embedding=file).sample(50, seed=1).getProvenance()["attempts"] < 100


@pytest.mark.released
def test_released_weights_give_upstreams_scores(released, shared, oracle, tmp_path):
    checkScores(released, native.Model.getFolder(released), shared, oracle, tmp_path)


@pytest.mark.slow
def test_seeded_weights_give_upstreams_scores_on_a_real_embedding(shared, oracle, tmp_path):
    model = seeded.writeModel(tmp_path / "model")
    checkScores(model, model, shared, oracle, tmp_path)


def checkScores(model, folder, shared, oracle, scratch):
    [file] = shared.glob("embeddings/trp*single.npy")
    code = """
import sys, numpy as np, record, upstream
folder, sequence, single, output = sys.argv[1:]
frames = record.randomFrames(4, len(sequence), 0.5)
peer = upstream.Upstream(folder, sequence, np.load(single), np.load(single.replace("_single", "_pair")))
np.savez(output, *frames, *peer.score(*frames, 0.3))
"""
    oracle(code, folder, TRPCAGE, file, scratch / "scores.npz")
    positions, rotations, *expected = np.load(scratch / "scores.npz").values()
    for precision, tolerance in (("single", 1e-4), ("fast", 2e-2)):
        generator = Generator(TRPCAGE, model, embedding=file, properties={"Precision": precision})
        generator.setDropout(0)
        for ours, theirs in zip(generator.computeScore(positions, rotations, 0.3), expected, strict=True):
            assert np.linalg.norm(ours - theirs) < tolerance * np.linalg.norm(theirs)
