import json
import tarfile
import zipfile

import mdtraj
import numpy as np
import pytest
from conftest import CHIGNOLIN, DATA
from openmm import OpenMMException, app, unit
from scipy.spatial.transform import Rotation
from test_loading import getArray, getCentres

from openmmbioemu import Ensemble, EnsembleAnalyzer, Generator

METRICS = ["rmsd", "tm-score", "lddt", "contact-distance", "dssp", "native-contacts", "soft-contacts"]
PLATFORMS = ["Reference", "CPU"]


def compute(references, ensemble, metric, platform=None, **options):
    values = EnsembleAnalyzer(references, platform, **options).compute(ensemble, metric)
    return values.value_in_unit(unit.nanometer) if unit.is_quantity(values) else values


@pytest.mark.parametrize("metric", [*METRICS, "mean-distance", "paper-tm-score"])
@pytest.mark.parametrize("regions", [{}, {"region": "3-12"}, {"region": [(12, 18), 20], "fitRegion": "1-10"}])
def test_platforms_agree(cage, metric, regions):
    folded = cage[np.argsort(mdtraj.compute_rg(cage.toMDTraj()))[:3]]
    ours, expected = (compute(folded, cage, metric, platform, **regions) for platform in ("CPU", "Reference"))
    assert ours.shape == (70, 3)
    np.testing.assert_allclose(ours, expected, atol=1e-5 if metric in ("rmsd", "mean-distance") else 1e-3)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_moved_copy_is_perfect_and_a_mirror_image_is_not(cage, platform):
    folded = cage[int(mdtraj.compute_rg(cage.toMDTraj()).argmin())]
    positions = getArray(folded)[0]
    turns = [*Rotation.random(20, rng=1), Rotation.from_rotvec([np.pi, 0, 0])]
    moved = Ensemble(cage.topology, [turn.apply(positions) + 30 for turn in turns] + [-positions])
    for metric, perfect in zip(METRICS, [0, 1, 1, 0, 1, 1], strict=False):
        np.testing.assert_allclose(compute(folded, moved, metric, platform)[:-1], perfect, atol=1e-5, err_msg=metric)
    assert compute(folded, moved, "rmsd", platform)[-1] > 0.3


@pytest.mark.parametrize("platform", PLATFORMS)
def test_rmsd_on_regions_follows_its_definition(cage, platform):
    centres = getCentres(cage).astype(float)
    centres -= centres[:, :10].mean(1, keepdims=True)
    fitted = np.array([Rotation.align_vectors(centres[0, :10], frame[:10])[0].apply(frame) for frame in centres])
    for region, columns in (("1-10", slice(10)), ("15-20", slice(14, 20))):
        expected = np.sqrt(((fitted - centres[0])[:, columns] ** 2).sum(-1).mean(-1))
        np.testing.assert_allclose(
            compute(cage[0], cage, "rmsd", platform, region=region, fitRegion="1-10", atoms="ca")[:, 0],
            expected,
            atol=1e-5,
        )


@pytest.mark.parametrize("name", ["adk-dims/adk_dims.dcd", "lysozyme-1am7/1am7_corrected.xtc", "trpzip2/tz2.nc"])
def test_rmsd_and_dssp_match_mdtraj(shared, name):
    ensemble = Ensemble.load(shared / "md" / name, shared / "md/adk-dims/adk.psf" if "adk" in name else None)
    trajectory = ensemble.toMDTraj()
    trajectory = trajectory.atom_slice([atom.index for atom in trajectory.top.atoms if atom.residue.name != "NME"])
    backbone = trajectory.top.select("name N CA C O")
    np.testing.assert_allclose(
        compute(ensemble[0], ensemble, "rmsd")[1:, 0],
        mdtraj.rmsd(trajectory[:], trajectory, 0, backbone)[1:],
        atol=1e-4,
    )
    states = mdtraj.compute_dssp(trajectory)
    np.testing.assert_allclose(
        compute(ensemble[::9], ensemble, "dssp"), (states[:, None] == states[::9]).mean(-1), atol=1e-6
    )


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(
    ("name", "path", "topology", "stride"),
    [
        ("adk", "md/adk-dims/adk_dims.dcd", "md/adk-dims/adk.psf", 4),
        ("trpcage", "md/trpcage-nmr-formats/1l2y.xtc", None, 1),
        ("6obk", "ensembles/6obk-500", None, 5),
    ],
)
def test_tm_score_matches_tm_align(shared, platform, name, path, topology, stride):
    ensemble = Ensemble.load(shared / path, topology and shared / topology)[::stride]
    expected = np.load(DATA / "analysis/values.npz")[f"tm-align/{name}"]
    np.testing.assert_allclose(compute(ensemble[0], ensemble, "tm-score", platform)[:, 0], expected, atol=0.005)


def test_adenylate_kinase_covers_both_ends(shared):
    folder = shared / "md/adk-dims"
    analyzer = EnsembleAnalyzer([folder / "adk_closed.pdb", folder / "adk_open.pdb"])
    coverage = analyzer.computeCoverage(Ensemble.load(folder / "adk_dims.dcd", folder / "adk.psf"), "rmsd")
    assert (coverage.at(3 * unit.angstrom), coverage.getDiscovered(), coverage.getOverlap()) == (1, 0.5, 0)
    [run] = coverage.getRuns()
    assert (run.startsIn, run.firstHits[0]) == (["adk_closed.pdb"], 0)
    assert run.firstHits[1] > 30
    assert [len(match.referenceResidues) for match in coverage.matches] == [214, 214]


def test_afcluster_models_reproduce_their_authors_table(shared, tmp_path):
    with tarfile.open(shared / "baselines/afcluster/KaiB.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = tmp_path / "KaiB"
    with zipfile.ZipFile(folder / "KaiB_feats.json.zip") as archive:
        table = json.loads(archive.read(archive.namelist()[0]))
    rows = [row for row, name in table["pdb"].items() if (folder / name).exists()]
    models = Ensemble.load([folder / table["pdb"][row] for row in rows])
    assert len(models) == 349
    expected = [[table[column][row] for column in ("rmsd_ref_2QKEE", "rmsd_ref_5JYTA")] for row in rows]
    np.testing.assert_allclose(
        compute([folder / "2qkeE.pdb", folder / "5jytA.pdb"], models, "rmsd", atoms="ca"), expected, atol=1e-4
    )


def test_matching_survives_numbers_gaps_tags_and_mutations(cage):
    modeller = app.Modeller(cage.topology, cage.getPositions(0))
    modeller.delete([residue for residue in modeller.topology.residues() if residue.index in (0, 10, 13)])
    for residue in modeller.topology.residues():
        residue.name, residue.id = {"5": "HSD"}.get(residue.id, residue.name), str(int(residue.id) + 100)
    analyzer = EnsembleAnalyzer({"crystal": modeller}, region="110-115")
    [match] = analyzer.match(cage)
    # Residues 10 and 11 are both G and 13 and 14 both S, so only the numbering shows which are missing.
    assert match.ensembleResidues == (*range(1, 10), 11, 12, *range(14, 20))
    assert str(match).startswith("crystal: 17 of the 17 residues")
    assert (match.mutations, match.numMeasured) == (("H105Q",), 4)
    assert analyzer.compute(cage)[0, 0] < 1e-5 * unit.nanometer


def test_the_same_entry_in_two_formats(shared):
    for name in ("biotite/3o5r", "biotite/1dix", "biopython/1A8O"):
        files = [shared / f"structures/{name}.{suffix}" for suffix in ("pdb", "cif")]
        assert compute(*files, "rmsd", atoms="heavy") < 1e-5


def test_chains_that_differ_need_a_choice(shared):
    dimer = f"{shared}/structures/mdanalysis/1a28.pdb.gz"
    with pytest.raises(OpenMMException, match=r"chains A, B of .*1a28"):
        compute(dimer, dimer + ":A", "rmsd")
    assert 0.01 < compute(dimer + ":B", dimer + ":A", "rmsd")[0, 0] < 0.2
    for other in ("ubiquitin/1UBQ.pdb", "chignolin/1UAO.pdb", "biotite/1dix.pdb"):
        with pytest.raises(OpenMMException, match="not the same protein"):
            compute(shared / "structures" / other, dimer + ":A", "rmsd")


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda cage: compute(cage[0], Generator(CHIGNOLIN, "demo").sample(1), "rmsd"), "not the same protein"),
        (lambda cage: compute(cage[0], cage[:0], "rmsd"), "no frames"),
        (lambda cage: compute([], cage, "rmsd"), "no references"),
        (lambda cage: compute(cage[0], cage, "gdt"), "no metric"),
        (lambda cage: compute(cage[0], cage, "rmsd", region="50-60"), "none of the matched residues"),
        (lambda cage: compute(cage[0], cage, "rmsd", region=[]), "empty"),
        (lambda cage: compute(cage[0], cage, "rmsd", region="9-3"), "rising ranges"),
        (lambda cage: compute(cage[0], cage, "rmsd", region="4-5", atoms="ca"), "three atoms"),
        (lambda cage: compute(cage[0], cage, "lddt", region="4"), "no pairs"),
        (lambda cage: compute(cage[0], cage, "rmsd", "Abacus"), "Abacus"),
    ],
)
def test_bad_input_names_its_cause(cage, action, message):
    with pytest.raises(OpenMMException, match=message):
        action(cage)
