"""A report replaces only its own files, and never mixes them with those of another report."""

import itertools
import json
import math
import shutil
from pathlib import Path

import pytest
from conftest import snapshot
from openmm import OpenMMException

from openmmbioemu.commands import main
from openmmbioemu.report.directory import ReportDirectory
from openmmbioemu.report.page import Report
from openmmbioemu.report.tables import Table

# In the form of the reports that stored no checksums
LEGACY_FILES = {
    "results.json": '{"tables": ["summary", "runs"], "format": 1, "version": "0.1.0", "remarks": [], "settings": {}, '
    '"summary": [{"ensemble": "=MD", "recall": 1.15e-07}], "runs": [{"run": 1, "first hit": null}]}\n',
    "summary.csv": "ensemble,recall\r\n'=MD,1.15e-07\r\n",
    "runs.csv": "run,first hit\r\n1,\r\n",
    "report.html": '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width">\n<title>Coverage</title>\n</html>\n',
}


def writeReport(directory, tableNames=("summary", "curves"), value=2, reportType="coverage"):
    report = Report("Title")
    for name in tableNames:
        report.addTable(Table(name, name, [{"value": value}]))
    report.write(ReportDirectory(directory, reportType))


def readFiles(directory):
    return {path.name: path.read_bytes() for path in directory.glob("[!.]*")}


@pytest.fixture(params=["current", "legacy"])
def directory(request, tmp_path):
    """A report with the tables "summary" and "runs"."""
    (path := tmp_path / "report").mkdir()
    if request.param == "current":
        writeReport(path, ["summary", "runs"], 1)
    else:
        for name, text in LEGACY_FILES.items():
            (path / name).write_bytes(text.encode())
    return path


def test_a_report_replaces_all_files_of_the_previous_one_and_no_others(directory, tmp_path):
    (directory / "measured.csv").write_text("1,2")
    writeReport(directory)
    writeReport(tmp_path / "expected")
    assert readFiles(directory) == readFiles(tmp_path / "expected") | {"measured.csv": b"1,2"}
    assert not list(directory.glob(".*"))


@pytest.mark.parametrize("name", ["summary.csv", "runs.csv", "curves.csv", "report.html", "results.json"])
def test_a_modified_or_foreign_file_is_refused(directory, name):
    with (directory / name).open("a") as file:
        file.write("notes")
    before = snapshot(directory)
    with pytest.raises(OpenMMException, match="was not written by a coverage report"):
        writeReport(directory)
    assert snapshot(directory) == before


def test_a_report_of_another_type_is_refused(directory):
    before = snapshot(directory)
    with pytest.raises(OpenMMException, match="contains a coverage report"):
        writeReport(directory, reportType="comparison")
    assert snapshot(directory) == before


def test_edited_results_and_a_symbolic_link_are_refused(tmp_path):
    writeReport(tmp_path, ["summary"])
    (tmp_path / "curves.csv").symlink_to("missing")
    with pytest.raises(OpenMMException, match=r"curves\.csv"):
        writeReport(tmp_path)
    path = tmp_path / "results.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"notes": "checked"}))
    with pytest.raises(OpenMMException, match=r"results\.json was not written"):
        writeReport(tmp_path, ["summary"])


@pytest.mark.parametrize("text", ['{"tables": ["measured"]}', '{"tables": [', "[]", ""])
@pytest.mark.parametrize("words", ["coverage a -r b", "compare a --md b", "stability -r b", "benchmark a"])
def test_each_command_refuses_foreign_results_before_reading_its_inputs(tmp_path, capsys, words, text):
    (tmp_path / "results.json").write_text(text)
    (tmp_path / "measured.csv").write_text("1,2")
    before = snapshot(tmp_path)
    assert main([*words.split(), "-o", str(tmp_path)]) == 1
    assert "results.json was not written" in capsys.readouterr().err
    assert snapshot(tmp_path) == before


def test_an_interruption_at_any_rename_leaves_one_report(directory, tmp_path, monkeypatch):
    writeReport(tmp_path / "expected")
    previous, expected = readFiles(directory), readFiles(tmp_path / "expected")
    replace = Path.replace

    def replaceAndInterrupt(source, target):
        replace(source, target)
        if next(renameCounter) == interruptIndex:
            shutil.copytree(directory, killedDirectory)  # The state that SIGKILL would leave
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", replaceAndInterrupt)
    # 4 files are staged, 3 are moved to the backup and 4 are moved into the directory.
    for interruptIndex in range(11):
        renameCounter, killedDirectory = itertools.count(), tmp_path / f"killed{interruptIndex}"
        with pytest.raises(KeyboardInterrupt):
            writeReport(directory)
        assert readFiles(directory) == previous
        remaining = readFiles(killedDirectory)
        assert "results.json" in remaining
        assert remaining.items() <= previous.items() or remaining.items() <= expected.items()
        writeReport(killedDirectory)
        assert readFiles(killedDirectory) == expected


@pytest.mark.parametrize("bounds", [(math.nan, math.nan), (-math.inf, math.inf)])
def test_an_interval_without_a_finite_bound_is_reported_as_invalid(tmp_path, capsys, bounds):
    report = Report("Title")
    row = {"lower": bounds[0], "upper": bounds[1], "dG": math.nan, "dG lower": 1.5, "dG upper": math.inf}
    report.addTable(Table("summary", "", [row]))
    report.write(ReportDirectory(tmp_path, "coverage"))
    assert (tmp_path / "summary.csv").read_text().splitlines()[1] == "no valid interval,no valid interval,,1.5,"
    assert "<td>no valid interval</td><td></td><td>1.5</td><td></td>" in (tmp_path / "report.html").read_text()
    assert capsys.readouterr().out.count("no valid interval") == 2
    [stored] = json.loads((tmp_path / "results.json").read_text())["summary"]
    assert list(stored.values()) == [None, None, None, 1.5, None]
