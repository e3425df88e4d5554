import csv
import json
from pathlib import Path

import mdtraj
import numpy as np
import pytest
import seededalphafold
from conftest import CHIGNOLIN, TRPCAGE
from openmm import OpenMMException

from openmmbioemu import Ensemble, EnsembleAnalyzer, Generator
from openmmbioemu.commands import main
from openmmbioemu.commands.stability import readVariants

HOSTILE = "=<script>$\\x$"


@pytest.fixture(autouse=True)
def files(cage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cage.save("samples")
    trajectory = cage.toMDTraj()
    order = mdtraj.compute_rg(trajectory).argsort()
    cage[order[0]].save("folded.pdb")
    cage[order[-1]].save("open.pdb")
    order = EnsembleAnalyzer("folded.pdb").compute(cage, "rmsd")._value[:, 0].argsort()
    trajectory = trajectory.atom_slice(trajectory.top.select("backbone"))[order]
    trajectory.time = 100.0 * np.arange(70)
    trajectory[0].save("md.pdb")
    trajectory[:40].save("run1.xtc")
    trajectory[40:].save("run2.xtc")


def readReport(folder):
    page = Path(folder, "report.html").read_text()
    assert "<script" not in page
    assert "http" not in page.replace("base64", "\0").split("\0")[0]
    assert 'src="data:image/png' in page
    for path in Path(folder).glob("*.csv"):
        assert not any(cell.startswith("=") for row in csv.reader(path.read_text().splitlines()) for cell in row)
    return json.loads(Path(folder, "results.json").read_text())


def test_coverage():
    words = (
        f"coverage {HOSTILE}=samples MD=run1.xtc MD=run2.xtc --topology md.pdb -r folded.pdb open.pdb --discard 0.5ns"
    )
    assert main([*words.split(), "--metric", "rmsd=2A", "--metric", "lddt"]) == 0
    results = readReport("coverage")
    expected = EnsembleAnalyzer(["folded.pdb", "open.pdb"]).computeCoverage("samples")
    assert [(row["ensemble"], row["frames"], row["threshold"]) for row in results["summary"]] == [
        (HOSTILE, 70, 0.2),
        ("MD", 60, 0.2),
        (HOSTILE, 70, 0.75),
        ("MD", 60, 0.75),
    ]
    assert [row["hits"] for row in results["references"][:2]] == expected.countHits(0.2).tolist()
    assert results["runs"][0]["starts in it"] == "yes"
    assert results["summary"][1]["discovered"] < results["summary"][1]["coverage"] == 1
    assert any("MD starts within folded.pdb" in remark for remark in results["remarks"])


def test_md_as_the_references():
    assert main(["coverage", "samples", "-r", "MD=run*.xtc", "--topology", "MD=md.pdb", "--threshold", "0.1A"]) == 0
    results = readReport("coverage")
    assert (len(results["references"]), results["summary"][0]["coverage"]) == (70, 1)


def test_repeated_names_ordered_models_and_an_old_report():
    mdtraj.load("run1.xtc", top="md.pdb").save("movie.pdb")
    words = "coverage A=run1.xtc B=movie.pdb -r R=run1.xtc R=run2.xtc --topology md.pdb --ordered B"
    words += " --timestep 50ps --discard 0.5ns"
    assert main(words.split()) == 0
    results = readReport("coverage")
    assert ([row["frames"] for row in results["summary"]], len(results["references"])) == ([35, 30], 140)
    assert main(["coverage", "samples", "-r", "folded.pdb"]) == 0
    assert not Path("coverage/runs.csv").exists()


def test_run_tables_agree_with_the_first_hits():
    words = "coverage MD=run1.xtc MD=run2.xtc --topology md.pdb -r samples --threshold 3A"
    assert main(words.split()) == 0
    results = readReport("coverage")
    discoveries = [row for row in results["runs"] if row["first hit"] is not None and row["starts in it"] == "no"]
    assert {row["run"] for row in discoveries} == {1, 2}
    for row in results["discoveries"]:
        matches = [each for each in discoveries if each["reference"] == row["reference"]]
        earliest = min(matches, key=lambda each: each["first hit"], default={})
        assert row["runs that discover it"] == len(matches)
        assert all(row[column] == earliest.get(column) for column in ("run", "first hit", "time (ps)"))
    expected = [sum(row["run"] == number for row in discoveries) for number in (1, 2)]
    assert [row["references discovered"] for row in results["run-summary"]] == expected


def test_the_report_does_not_grow_with_runs_times_references():
    trajectory = mdtraj.load("run1.xtc", top="md.pdb")
    trajectory[np.arange(300) % 40].save("references.xtc")
    Path("runs").mkdir()
    for index in range(20):
        trajectory[2 * index : 2 * index + 2].save(f"runs/{index}.xtc")
    assert main(["coverage", "MD=runs", "--topology", "md.pdb", "-r", "references.xtc"]) == 0
    results = readReport("coverage")
    assert (len(results["run-summary"]), len(results["discoveries"])) == (20, 300)
    assert max(len(results[name]) for name in results["tables"]) == 300
    assert any("6000 rows" in remark for remark in results["remarks"])


def test_coverage_values_are_a_view_that_outlives_the_coverage(cage):
    analyzer = EnsembleAnalyzer("folded.pdb")
    coverage = analyzer.computeCoverage(cage, "lddt")
    values = coverage.values
    assert np.shares_memory(values, coverage.values)
    assert not values.flags.writeable
    del coverage
    np.testing.assert_array_equal(values, analyzer.compute(cage, "lddt"))


def test_compare():
    assert (
        main(f"compare {HOSTILE}=samples --md run1.xtc run2.xtc --topology md.pdb --method tica --lag 200ps".split())
        == 0
    )
    same, floor, _ = readReport("comparison")["summary"]
    assert same["ensemble"] == HOSTILE
    # The MD is the samples in the order of their size, so its halves differ and the whole does not.
    assert same["radius (nm)"] < 0.001 < 0.05 < floor["radius (nm)"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("coverage samples -r folded.pdb --threshold 3", "3A or 3nm"),
        ("coverage samples -r folded.pdb --threshold 3ns", "nanosecond"),
        ("coverage samples -r folded.pdb --metric lddt=3A", "plain number"),
        ("coverage samples -r folded.pdb --region 40-50", "none of the matched"),
        ("coverage samples -r folded.pdb --discard 1ns", "samples, not MD"),
        ("coverage run1.xtc -r folded.pdb --topology folded.pdb", "80 atoms"),
        ("coverage run1.xtc -r folded.pdb --topology typo=md.pdb", "typo"),
        ("coverage run1.xtc -r folded.pdb --topology open.pdb --topology md.pdb", "two files"),
        ("coverage samples -r folded.pdb --stride 2", "independent samples"),
        ("coverage samples -r samples/topology.pdb topology.pdb=run1.xtc --topology md.pdb", "Two references"),
        ("compare a=run1.xtc --md samples --topology md.pdb --method tica --lag-frames 2", "independent samples"),
        ("stability -r folded.pdb --model demo --mutations A1G", "residue 1 is N"),
        (f"stability -r folded.pdb --model demo --sequence {CHIGNOLIN}", "not the same protein"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(words, message, capsys):
    assert main([*words.split(), "-o", "out"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("out").exists()


def test_stability_of_the_demo_protein():
    assert main(["stability", "-r", "folded.pdb", "--model", "demo", "--num-samples", "60", "--seed", "1"]) == 0
    [row] = readReport("stability")["stability"]
    expected = EnsembleAnalyzer("folded.pdb").computeStability(Generator(TRPCAGE, "demo").sample(60, 1))
    assert (row["folded"], row["unfolded"], row["temperature (K)"]) == (expected.numFolded, expected.numUnfolded, 295)
    assert row["dG lower"] < row["dG (kcal/mol)"] < row["dG upper"]
    assert row["dG (kcal/mol)"] == pytest.approx(expected.folding.value._value / 4.184, abs=0.01)


def test_stability_samples_each_mutant(installedParameters, smallModel):
    Path("cage.a3m").write_text(seededalphafold.alignment(20, 3).replace(seededalphafold.sequence(20), TRPCAGE))
    Path("list.txt").write_bytes(b"\xef\xbb\xbf# variants\r\nw6a\r\n\r\nL2A/Y3F\r\n")
    flags = f"--msa cage.a3m --mutations list.txt --model {smallModel} --filter none --num-steps 3 --num-samples 2"
    assert main(["stability", "-r", "folded.pdb", *flags.split()]) == 0
    rows = readReport("stability")["stability"]
    assert [(row["variant"], row["folded"] + row["unfolded"]) for row in rows] == [
        ("wild-type", 2),
        ("W6A", 2),
        ("L2A/Y3F", 2),
    ]
    assert "ddG (kcal/mol)" in rows[1]
    assert Ensemble.load("stability/samples/L2A_Y3F").getProvenance()["settings"]["sequence"] == "NAF" + TRPCAGE[3:]


def test_variants_as_people_type_them():
    Path("list.txt").write_text('L2A / Y3F\n\ufeff"W6A",\nI4V + Q5A # both\n')
    expected = {"wild-type": [], "L2A_Y3F": ["L2A", "Y3F"], "W6A": ["W6A"], "I4V_Q5A": ["I4V", "Q5A"]}
    assert readVariants(["list.txt"]) == readVariants(["L2A", "/", "Y3F", "W6A,I4V + Q5A"]) == expected
    scan = [f"L{position}A" for position in range(1, 100)]
    assert list(readVariants([",".join(scan)])) == ["wild-type", *scan]
    Path("list.txt").write_text("Mutations\r\nL2A/Y3F;;\r\nW6A;;\r\nI4V:Q5A")
    assert readVariants(["list.txt"]) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'"L2A","Y3F"', "on each line"),
        (b"W6A\nL2A,-1.2", "Line 2 .* no other column"),
        (b"variant,ddG\nW6A,", "Line 1 .* no other column"),
        (b"W6A\n/L2A", "Line 2"),
        (b"mutation\n# W6A", "no variants"),
        ("L2A".encode("utf-16"), "UTF-16"),
    ],
)
def test_an_ambiguous_variant_list_is_refused(content, message):
    Path("list.txt").write_bytes(content)
    with pytest.raises(OpenMMException, match=message):
        readVariants(["list.txt"])
