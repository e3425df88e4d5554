import csv
import json

import mdtraj
import numpy as np
import openmm
import pytest
from conftest import DATA, ROOT
from openmm import OpenMMException, app, unit
from scipy.spatial.transform import Rotation
from sidechains import countClashes, countRecovered, keepBackbone

from openmmbioemu import Ensemble

BPTI_BONDS = [(5, 55), (14, 38), (30, 51)]


def loadBackbone(path):
    return Ensemble.fromMDTraj(keepBackbone(Ensemble.load(path).toMDTraj()))


def getAtoms(ensemble):
    positions = ensemble.getPositions()._value
    return {(int(atom.residue.id), atom.name): positions[:, atom.index] for atom in ensemble.topology.atoms()}


@pytest.fixture(scope="module")
def bpti(shared):
    return loadBackbone(shared / "structures/mdtraj/1bpi.pdb")


def test_it_beats_faspr_on_held_out_crystals(shared):
    recorded = json.loads((DATA / "faspr.json").read_text())
    theirs, ours = np.sum(list(recorded.values()), axis=0), np.zeros(5)
    for name in recorded:
        packed = loadBackbone(shared / "crystals" / name).addSideChains("none").toMDTraj()
        ours += [*countRecovered(mdtraj.load(shared / "crystals" / name), packed), countClashes(packed)]
    assert ours[[1, 3]].tolist() == theirs[[1, 3]].tolist()
    assert (ours[[0, 2]] > theirs[[0, 2]]).all()
    assert ours[4] < theirs[4]


def test_the_table_has_every_common_rotamer_of_top8000(shared):
    table = json.loads((ROOT / "models/packer.json").read_text())
    checked = 0
    for path in (shared / "rotamers").glob("*.csv"):
        for row in csv.DictReader(path.read_text().splitlines()):
            if float(row["frequency%"]) < 2:
                continue
            part = table[f"{path.stem}.chis"]
            chis = np.degrees(part["values"]).reshape(part["columns"], part["rows"])
            periods = np.full(part["rows"], 360)
            periods[-1] = 180 if path.stem in ("ASP", "GLU", "PHE", "TYR") else 360
            means = [float(row[f"chi{i + 1}_mean"]) for i in range(part["rows"])]
            assert np.abs((chis - means + periods / 2) % periods - periods / 2).max(axis=1).min() < 25, row
            checked += 1
    assert checked > 100


def test_every_amino_acid_has_the_geometry_of_a_force_field_and_the_hands_of_a_crystal(shared):
    path = shared / "structures/biotite/1aki.pdb"
    packed = loadBackbone(path).addSideChains("auto")
    assert len({residue.name for residue in packed.topology.residues()}) == 20
    modeller = app.Modeller(packed.topology, list(packed.getPositions(0).astype(float)))
    modeller.addHydrogens()
    heavy = [atom.index for atom in modeller.topology.atoms() if atom.element.symbol != "H"]
    positions = dict(zip(heavy, packed.getPositions(0)._value, strict=True))
    forces = {
        type(force): force for force in app.ForceField("amber14-all.xml").createSystem(modeller.topology).getForces()
    }
    atoms, bonds = list(modeller.topology.atoms()), forces[openmm.HarmonicBondForce]
    for first, second, length, _ in map(bonds.getBondParameters, range(bonds.getNumBonds())):
        if (
            first in positions
            and second in positions
            and {atoms[first].name, atoms[second].name} - {"N", "CA", "C", "O"}
        ):
            distance = np.linalg.norm(positions[first] - positions[second])
            assert distance == pytest.approx(length._value, abs=0.012), (atoms[first], atoms[second])

    ours, crystal = getAtoms(packed), getAtoms(Ensemble.load(path))
    assert ours.keys() == crystal.keys()
    centers = [("CA", "N", "C", "CB"), ("CB", "CA", "CG1", "CG2"), ("CB", "CA", "OG1", "CG2")]
    for residue in packed.topology.residues():
        for names in centers + [("CG", "CB", "CD1", "CD2")] * (residue.name == "LEU"):
            if all((int(residue.id), name) in ours for name in names):
                points = np.array([[side[int(residue.id), name][0] for name in names] for side in (ours, crystal)])
                assert np.linalg.det(points[:, 1:] - points[:, :1]).prod() > 0, (residue, names)


def test_the_backbone_and_the_record_stay(cage):
    samples = cage[10:30]
    samples.setWeights(np.arange(20))
    packed = samples.addSideChains()
    before, after = getAtoms(samples), getAtoms(packed)
    assert len(after) == 154
    for key in before:
        assert np.abs(before[key] - after[key]).max() <= (0.015 if key[1] == "CB" else 0)
    assert packed.getWeights() == pytest.approx(samples.getWeights())
    assert packed.getSourceIndices().tolist() == samples.getSourceIndices().tolist()
    assert packed.getProvenance() == samples.getProvenance()


def test_the_result_depends_only_on_the_backbone(cage):
    packed = cage.addSideChains()
    positions = packed.getPositions()._value
    for again in (cage.addSideChains(threads=1), cage.addSideChains(threads=3), packed.addSideChains()):
        assert np.array_equal(again.getPositions()._value, positions)
    turn = Rotation.from_rotvec([1, 2, 3]).as_matrix()
    moved = Ensemble(cage.topology, cage.getPositions()._value @ turn + 5).addSideChains().getPositions()._value
    # Rounding may tip a near tie.
    assert (np.linalg.norm(moved - (positions @ turn + 5), axis=2) < 1e-3).mean() > 0.99


def computeVolumes(ensemble, residueNumber, names):
    atoms = getAtoms(ensemble)
    center, *neighbors = (atoms[residueNumber, name] for name in names.split())
    return np.linalg.det(np.stack(neighbors, axis=1) - center[:, None])


def test_a_d_protein_is_packed_as_the_mirror_image(bpti):
    packed = bpti.addSideChains(BPTI_BONDS)
    mirrored = packed.getPositions()._value * [-1, 1, 1]
    repacked = Ensemble(packed.topology, mirrored).addSideChains().getPositions()._value
    np.testing.assert_allclose(repacked, mirrored, atol=1e-4)


@pytest.mark.parametrize(("residueNumber", "names"), [(16, "CA N C CB"), (11, "CB CA OG1 CG2"), (18, "CB CA CG1 CG2")])
def test_an_inverted_center_is_kept_in_its_own_frame(bpti, residueNumber, names):
    natural = bpti.addSideChains("none")
    positions = natural[[0, 0]].getPositions()._value
    indices = {atom.name: atom.index for atom in list(natural.topology.residues())[residueNumber - 1].atoms()}
    center, first, second, moved = (indices[name] for name in names.split())
    bonds = positions[1, [first, second, moved]] - positions[1, center]
    # The hydrogen's direction is opposite to the sum of the other three bonds.
    positions[1, moved] = positions[1, center] - 0.153 * bonds.sum(axis=0) / np.linalg.norm(bonds.sum(axis=0))
    packed = Ensemble(natural.topology, positions).addSideChains("none")
    assert computeVolumes(packed, residueNumber, names) == pytest.approx([0.0025, -0.0025], abs=5e-4)
    assert (computeVolumes(packed, 19, "CA N C CB") > 0).all()


def test_caps_stay_and_hydrogens_go(shared):
    peptide = Ensemble.load(shared / "structures/soursop/all_residues_AA.pdb")
    heavy = {(atom.residue.index, atom.name) for atom in peptide.topology.atoms() if atom.element.symbol != "H"}
    assert {(atom.residue.index, atom.name) for atom in peptide.addSideChains().topology.atoms()} == heavy


@pytest.mark.parametrize("declared", [BPTI_BONDS, "5-55, 14 - 38;A:30-A:51\n", "auto", np.array(BPTI_BONDS)], ids=str)
def test_disulfides(bpti, declared):
    packed = bpti.addSideChains(declared)
    for ensemble in (packed, packed.addSideChains()):
        atoms = getAtoms(ensemble)
        bonded = {
            (int(a.residue.id), int(b.residue.id)) for a, b in ensemble.topology.bonds() if a.name == b.name == "SG"
        }
        assert bonded == set(BPTI_BONDS)
        for first, second in BPTI_BONDS:
            assert np.linalg.norm(atoms[first, "SG"] - atoms[second, "SG"]) == pytest.approx(0.204, abs=0.01)


def test_undeclared_disulfides_are_an_error(bpti):
    with pytest.raises(OpenMMException, match=r'"5-55,14-38,30-51" or "auto"'):
        bpti.addSideChains()
    assert not any(a.name == b.name == "SG" for a, b in bpti.addSideChains("none").topology.bonds())


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ("5-14", r"frame 0 .*CYS 5 and CYS 14 cannot form"),
        ("5-6", "LEU 6 cannot form"),
        ("5-55,5-14", "CYS 5 is named twice"),
        ("5-5", "CYS 5 is named twice"),
        ("5-99", "residue 99"),
        ("5,55", "not pairs"),
        ((5, 55), "a pair of residue numbers"),
    ],
)
def test_bad_disulfides(bpti, declared, message):
    with pytest.raises(OpenMMException, match=message):
        bpti.addSideChains(declared)


def test_a_frame_that_cannot_form_a_disulfide_is_named(bpti):
    positions = np.repeat(bpti.getPositions()._value, 3, axis=0)
    positions[1, -20:] += 2
    frames = Ensemble(bpti.topology, positions * unit.nanometer)
    with pytest.raises(OpenMMException, match=r"frame 1 .*CYS 5 and CYS 55"):
        frames.addSideChains(BPTI_BONDS)
    assert frames.findBondableFrames(BPTI_BONDS) == [0, 2]


def test_odd_backbones(cage):
    trajectory = cage[:2].toMDTraj()
    with pytest.raises(OpenMMException, match="ASN 1 lacks"):
        Ensemble.fromMDTraj(trajectory.atom_slice(trajectory.topology.select("name CA"))).addSideChains()
    bare = Ensemble.fromMDTraj(trajectory.atom_slice(trajectory.topology.select("name N CA C")))
    assert np.abs(getAtoms(bare.addSideChains())[5, "O"] - getAtoms(cage[:2])[5, "O"]).max() < 1e-3
    collapsed = Ensemble(cage.topology, np.zeros((1, cage.topology.getNumAtoms(), 3)))
    assert np.isfinite(collapsed.addSideChains().getPositions()._value).all()
    assert len(cage[:0].addSideChains()) == 0
