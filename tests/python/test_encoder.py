import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import seeded
import seededalphafold
from conftest import COMMAND, DATA, runCommand
from openmm import OpenMMException
from scipy import stats
from test_protein import createTopology

from openmmbioemu import Alignment, Embedding, Generator, SequenceEncoder, native
from openmmbioemu.alphafold import findParameters

SHALLOW = seededalphafold.alignment(7, 9)
QUERY = seeded.sequence(7)


def computeFeatures(a3m, seed=0, maskFraction=0.15):
    return native.SequenceEncoder.computeFeatures(Alignment.parse(a3m)._native, seed, maskFraction)


def getError(ours, theirs):
    """Relative to the variation between residues or pairs, since a network's constant part is easy to get right."""
    theirs = theirs.astype(float)
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs - theirs.mean(tuple(range(theirs.ndim - 1))))


def getErrors(parameters, case, **options):
    encoder = SequenceEncoder(parameters, cache=False, **options)
    embedding = encoder.encode(seededalphafold.alignment(*seededalphafold.CASES[case]))
    recorded = np.load(DATA / f"encoder/{case}.npz")
    pair = embedding.pair[..., seededalphafold.PAIR_CHANNELS]
    return getError(embedding.single, recorded["single"]), getError(pair, recorded["pair"])


@pytest.mark.parametrize("case", seededalphafold.CASES)
def test_network_matches_upstream(parameters, case):
    assert max(getErrors(parameters, case, precision="single")) < 1e-3
    # Each product's inputs are rounded to 8 bits, in 52 blocks.
    assert max(getErrors(parameters, case, precision="fast")) < 2e-2


@pytest.mark.parametrize("case", ["one-row", "shallow", pytest.param("deep", marks=pytest.mark.slow)])
def test_the_code_of_the_gpus_matches_upstream(parameters, case):
    assert max(getErrors(parameters, case, precision="single", device="reference")) < 1e-3
    if case == "shallow":
        assert max(getErrors(parameters, case, precision="fast", device="reference")) < 2e-2


@pytest.mark.parametrize("limit", ["AVX2", "SSE41"])
def test_narrower_vectors_match_upstream(parameters, limit, tmp_path):
    (tmp_path / "a.a3m").write_text(SHALLOW)
    flags = "--parameters", parameters, "--precision=single", "--output-dir", tmp_path
    runCommand("embed", tmp_path / "a.a3m", *flags, env=os.environ | {"ONEDNN_MAX_CPU_ISA": limit}, check=True)
    assert getError(Embedding.load(QUERY, tmp_path).single, np.load(DATA / "encoder/shallow.npz")["single"]) < 1e-3


def test_threads_change_nothing(parameters):
    first, second = (SequenceEncoder(parameters, threads=count, cache=False).encode(SHALLOW) for count in (1, 3))
    assert first.getHash() == second.getHash()


@pytest.mark.parametrize("case", seededalphafold.CASES)
def test_deterministic_features_match_upstream(case):
    ours = computeFeatures(seededalphafold.alignment(*seededalphafold.CASES[case]), maskFraction=0)
    recorded = np.load(DATA / f"encoder/{case}.npz")
    np.testing.assert_array_equal(ours.target, recorded["target"])
    np.testing.assert_array_equal(ours.extra[..., :23], np.eye(23)[recorded["extraTypes"]])
    np.testing.assert_array_equal(ours.clustered[..., :24], recorded["clustered"][..., :24])
    # The arctangents and the means may differ in the last bits of float32.
    np.testing.assert_allclose(ours.extra[..., 23:], recorded["extraDeletions"], rtol=4e-7)
    np.testing.assert_allclose(ours.clustered, recorded["clustered"], rtol=4e-7)


def test_masking_matches_upstream_in_distribution():
    a3m, theirs = seededalphafold.alignment(7, 500), np.load(DATA / "encoder/masking.npy")

    def compare(fraction):
        counts = np.zeros_like(theirs)
        for seed in range(30):
            before, after = (computeFeatures(a3m, seed, f).clustered[..., :23].argmax(-1) for f in (0, fraction))
            np.add.at(counts, (np.arange(7), (before == after).astype(int), after), 1)
        table = np.stack([counts.ravel(), theirs.ravel()])
        outcomes = [[side[:, 0, :22].sum(), side[:, 0, 22].sum(), side[:, 1].sum()] for side in (counts, theirs)]
        return min(stats.chi2_contingency(cells).pvalue for cells in (table[:, table.sum(0) > 0], outcomes))

    assert compare(0.15) > 0.001 > compare(0.17)


def test_rows_are_drawn_evenly_and_the_query_is_masked_too():
    a3m = seededalphafold.alignment(7, 6)
    draws = [computeFeatures(a3m, seed) for seed in range(1000)]
    orders = np.array([features.order for features in draws])
    assert (orders[:, 0] == 0).all()
    for place in (1, 5):
        assert stats.chisquare(np.bincount(orders[:, place])[1:]).pvalue > 0.001
    masked = sum(int(features.clustered[0, :, 22].sum()) for features in draws)
    assert stats.binomtest(masked, 7000, 0.15 * 0.7).pvalue > 0.001


def test_clusters_form_around_the_masked_rows():
    features = computeFeatures(seededalphafold.alignment(19, 700))
    sums, extra = features.clustered[..., :23].copy(), features.extra[..., :23]
    np.add.at(sums, np.einsum("elt,clt->ec", extra[..., :21], sums[..., :21]).argmax(1), extra)
    np.testing.assert_allclose(features.clustered[..., 25:48], sums / sums.sum(-1, keepdims=True), atol=2e-6)


@pytest.mark.released
@pytest.mark.parametrize("name", ["chignolin", "trpcage"])
def test_real_parameters_give_upstreams_embeddings(shared, name):
    if findParameters() is None:
        pytest.skip("AlphaFold2's parameters are not in the cache")
    draws = [SequenceEncoder(cache=False).encode(shared / f"embeddings/{name}.a3m", seed) for seed in range(20)]
    for part in ("single", "pair"):
        ours, theirs = (
            np.array([getattr(draw, part) for draw in draws]),
            np.load(shared / f"embeddings/{name}_{part}.npy"),
        )
        # Upstream's is one more draw of the masking, so it should be no further from our mean than ours are.
        distances = [getError(draw, ours.mean(0)) for draw in ours]
        assert getError(theirs, ours.mean(0)) < 1.5 * max(distances)


def listEntries():
    return sorted(Path(os.environ["OPENMM_BIOEMU_CACHE"]).glob("embeddings/*"))


def test_cache_is_keyed_by_all_that_matters(parameters, monkeypatch):
    encoder = SequenceEncoder(parameters)
    hashes = {
        encoder.encode(SHALLOW).getHash(),
        encoder.encode(SHALLOW, seed=1).getHash(),
        encoder.encode(SHALLOW, maskFraction=0).getHash(),
        encoder.encode(SHALLOW.replace("\n>row2\n", "\n>row2\nkk")).getHash(),
        SequenceEncoder(parameters, "single").encode(SHALLOW).getHash(),
    }
    assert len(hashes) == len(listEntries()) == 5
    monkeypatch.setattr(SequenceEncoder, "_compute", None)
    assert encoder.encode(SHALLOW.replace("row", "renamed")).getHash() in hashes


def test_parameters_are_told_apart_and_checked(parameters, tmp_path):
    name = seededalphafold.SCOPE + "pair_activiations//weights"
    hashes = set()
    for array, message in [
        (np.full((65, 128), np.nan), "NaN"),
        (np.ones((65, 128)), "is missing"),
        (np.ones(3), "shape"),
    ]:
        np.savez(tmp_path / "other.npz", **{name: array, name.replace("weights", "bias"): np.ones(128)})
        encoder = SequenceEncoder(tmp_path / "other.npz")
        hashes.add(encoder._native.getParametersHash())
        with pytest.raises(OpenMMException, match=rf"other\.npz: .*{message}"):
            encoder.encode(QUERY)
    assert len(hashes) == 3

    content = bytearray(parameters.read_bytes())
    (tmp_path / "short.npz").write_bytes(content[:5_000_000])
    with pytest.raises(OpenMMException, match=r"short\.npz: it is cut short"):
        SequenceEncoder(tmp_path / "short.npz")
    content[len(content) // 2] ^= 1
    (tmp_path / "flipped.npz").write_bytes(content)
    with pytest.raises(OpenMMException, match="is damaged"):
        SequenceEncoder(tmp_path / "flipped.npz").encode(QUERY)
    assert listEntries() == []


def test_concurrent_jobs_compute_once(installedParameters, tmp_path):
    (tmp_path / "a.a3m").write_text(SHALLOW)
    command = [COMMAND, "embed", tmp_path / "a.a3m"]
    jobs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in range(3)]
    outputs, logs = zip(*(job.communicate() for job in jobs), strict=True)
    assert [job.returncode for job in jobs] == [0, 0, 0]
    assert len(set(outputs)) == 1
    assert "".join(logs).count("Embedding 7 residues") == 1


def test_filled_cache_is_only_read(installedParameters, smallModel, tmp_path):
    (tmp_path / "a.a3m").write_text(SHALLOW)
    flags = "--sequence", tmp_path / "a.a3m", "--mutations", "A1G", "--max_depth=4"
    digest = runCommand("embed", *flags, check=True).stdout.split()[2]
    # The Generator adds its verdict to the directory "validation" if it can.
    paths = [path for path in Path(os.environ["OPENMM_BIOEMU_CACHE"]).rglob("*") if path.name != "validation"]
    times = [path.stat().st_mtime_ns for path in paths]
    result = runCommand(
        "sample", *flags, "--model", smallModel, "--filter=none", "--num-samples=1", "--output-dir", tmp_path / "out"
    )
    assert "Embedding" not in result.stderr
    settings = json.loads((tmp_path / "out/provenance.json").read_text())["settings"]
    assert (settings["sequence"], settings["embeddingHash"][:16]) == ("G" + QUERY[1:], digest)
    assert [path.stat().st_mtime_ns for path in paths] == times


def test_a_cache_that_cannot_be_written_costs_no_result(parameters, tmp_path, caplog):
    (tmp_path / "file").touch()
    assert SequenceEncoder(parameters, cache=tmp_path / "file/cache").encode(QUERY).sequence == QUERY
    assert "will not be cached" in caplog.text


def test_generator_takes_alignments(installedParameters, smallModel, tmp_path):
    def embed(protein, **options):
        return Generator(protein, smallModel, **options).getEmbedding().getHash()

    file, alignment, encoder = tmp_path / "a.a3m", Alignment.parse(SHALLOW), SequenceEncoder()
    file.write_text(SHALLOW)
    seeded.writeEmbedding(os.environ["HOME"] + "/.bioemu_embeds_cache", 7)  # It must not stand in for an alignment.
    assert embed(file) == embed(QUERY, msa=file) == embed(QUERY, msa=alignment) == encoder.encode(file).getHash()
    assert embed(QUERY, msa="single") == encoder.encode(QUERY).getHash() != embed(file)

    assert QUERY == "AIRCKSD"
    topology = createTopology("ALA ILE ARG CYS LYS SER ASP", numbers=range(11, 18))
    mutant = encoder.encode(alignment.mutate("I2L")).getHash()
    assert embed(file, mutations=["I2L"]) == embed("ALRCKSD", msa=file, mutations="I2L") == mutant
    assert embed(alignment.mutate("I2L"), mutations="I2L") == mutant
    assert embed(topology, msa=file, mutations="I12L") == mutant
    assert embed(QUERY, msa=SHALLOW.replace(QUERY, "AXRCKSD", 1)) == embed(file)
    assert embed("HHAIRCKS", msa=file, fitAlignment=True) == encoder.encode(alignment.fitTo("HHAIRCKS")).getHash()


@pytest.mark.parametrize(
    ("protein", "options", "message"),
    [
        (QUERY, {}, "an A3M file; 'colabfold'.*'single'"),
        ("ALRCKSD", {"msa": SHALLOW}, r"differs from the sequence \(I2L\)"),
        ("HHAIRCKSD", {"msa": SHALLOW}, "7 residues and the sequence 9"),
        (QUERY, {"msa": SHALLOW, "mutations": "L2A"}, "residue 2 is I"),
        (QUERY, {"msa": SHALLOW, "mutations": "I20A"}, "no single residue"),
        (QUERY, {"msa": SHALLOW, "mutations": "Ile2Ala"}, "as L23A"),
        (QUERY, {"msa": SHALLOW, "embedding": "."}, "not both"),
        (QUERY, {"msa": SHALLOW, "platform": "Abacus"}, "Abacus"),
        (Alignment("AXR"), {}, '"X" at position 2'),
        (QUERY, {"msa": "colabfld"}, "no file colabfld"),
    ],
)
def test_mistakes_are_caught_before_any_download(protein, options, message):
    with pytest.raises((OpenMMException, FileNotFoundError), match=message):
        Generator(protein, **options)
    assert not Path(os.environ["OPENMM_BIOEMU_CACHE"]).exists()
