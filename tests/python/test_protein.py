import numpy as np
import pytest
from conftest import CHIGNOLIN
from openmm import OpenMMException, app

from openmmbioemu import Ensemble, Generator
from openmmbioemu.protein import readProtein

NAMES = "GLY TYR ASP PRO GLU THR GLY THR TRP GLY"


def createTopology(*chains, numbers=None):
    topology, numbers = app.Topology(), iter(numbers or range(1, 1000))
    for names in chains:
        chain = topology.addChain("X")
        for name in names.split():
            residue = topology.addResidue(name, chain, str(next(numbers)))
            for atom in ("O",) if name == "HOH" else ("N", "CA", "C"):
                topology.addAtom(atom, app.Element.getBySymbol(atom[0]), residue)
    return topology


def test_caps_solvent_and_ligands_are_ignored():
    topology = createTopology("ACE NALA HID CYX MSE HSD LYN CGLY NME HOH", "GLU", "SAM HOH HOH")
    assert readProtein(topology).sequence == "AHCMHKG"


def test_residue_numbers_reach_the_ensemble_and_its_files(tmp_path):
    ensemble = Generator(createTopology(NAMES, numbers=range(-3, 7)), "demo").sample(1, seed=1)
    ensemble.save(tmp_path)
    for topology in (ensemble.topology, Ensemble.load(tmp_path).topology):
        assert [(residue.chain.id, int(residue.id)) for residue in topology.residues()] == [
            ("X", i) for i in range(-3, 7)
        ]


@pytest.mark.parametrize(
    ("topology", "message"),
    [
        (createTopology("ALA GLY SER", numbers=[1, 2, 7]), "gap between GLY 2 and SER 7"),
        (createTopology("ALA GLY", "SER THR"), "2 protein chains"),
        (createTopology("ALA XYZ SER"), "XYZ 2"),
        (createTopology("ALA SER XYZ"), "XYZ 3"),
        (createTopology("XYZ ALA SER"), "XYZ 1"),
        (createTopology("HOH"), "no amino acids"),
    ],
)
def test_nothing_is_spliced_out(topology, message):
    with pytest.raises(OpenMMException, match=message):
        readProtein(topology)


def test_positions_decide_over_numbers():
    positions = np.arange(9)[:, None] * [0.13, 0, 0]
    assert readProtein(app.Modeller(createTopology("ALA GLY SER", numbers=[1, 2, 7]), positions)).sequence == "AGS"
    positions[6:] += 1
    with pytest.raises(OpenMMException, match="gap between GLY 2 and SER 3"):
        readProtein(app.Modeller(createTopology("ALA GLY SER"), positions))


def test_a_missing_bond_is_a_gap():
    topology = createTopology("ALA GLY SER")
    topology.addBond(*list(topology.atoms())[2:4])
    with pytest.raises(OpenMMException, match="no bond"):
        readProtein(topology)


def test_fasta_files_are_read_as_they_are_saved(tmp_path):
    (tmp_path / "é.fa").write_bytes(b"\xef\xbb\xbf>caf\xe9\r\ngydpe\r\nTGT WG*\r\n")
    assert readProtein(str(tmp_path / "é.fa")).sequence == CHIGNOLIN


@pytest.mark.parametrize(
    ("name", "length"),
    [
        ("chignolin/1UAO.pdb", 10),
        ("ubiquitin/1UBQ.pdb", 76),
        ("mdtraj/1vii.pdb.gz", 36),
        ("mdtraj/aaqaa-wat.pdb", 15),
        ("biotite/1dix.cif", 208),
        ("biotite/3o5r.pdb", 128),
        ("biopython/1A8O.pdb", 70),
        ("biopython/1GBT.cif", 223),
        ("openmm/T4-lysozyme-L99A-p-xylene-implicit.pdb", 162),
        ("cpptraj/amber-cyx.pdb", 37),
        ("soursop/all_residues_AA.pdb", 20),
    ],
)
def test_real_structures(shared, name, length):
    assert len(readProtein(shared / "structures" / name).sequence) == length


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("pdbfixer/1BHL.pdb", "137 and .* 154"),
        ("biopython/6WQA.cif", "1043 and .* 1060"),
        ("mdtraj/1ncw.pdb.gz", "chains"),
        ("biopython/2n0n_M1.pdb", "PH8 11"),
    ],
)
def test_real_structures_with_gaps_or_partners(shared, name, message):
    with pytest.raises(OpenMMException, match=message):
        readProtein(shared / "structures" / name)
