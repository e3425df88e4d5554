"""Each page's snippets run in order, on Trp-cage and with smaller numbers. Its links lead somewhere."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import openmm
import pytest
from conftest import ROOT, TRPCAGE
from mockserver import serving
from openmm import app
from seeds import OBC
from test_colabfold import JOB, pack
from test_curation import plantFamily

from openmmbioemu import Seeder, native

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These set up and test the product: they are this suite itself, or test_install.py, or need a GPU.
SET_UP = re.compile(r"^(python3 dev.py|rattler-build|conda |pip install|.*gpu_kit.py).*", re.M)
SMALLER = {
    r"\b[1-9]000+\b": "12",
    r"selectDiverse\(10\)": "selectDiverse(1)",
    r"--num-seeds \d+": "--num-seeds 1",
    "-o my-seeds": "-o my-seeds -n 1",
    "20ps": "0.02ps",
    "10ns": "20ps",
}
# What a user's script already has
PRELUDE = """
import openmm
from openmm import app
pdb = app.PDBFile("mine.pdb")
system = openmm.XmlSerializer.deserialize(open("mine.xml").read())
simulation = app.Simulation(pdb.topology, system, openmm.LangevinMiddleIntegrator(300, 1, 0.002))
integrator = openmm.LangevinMiddleIntegrator(300, 1, 0.002)
"""


def readSnippets(page):
    """Consecutive Python blocks are one script."""
    snippets = []
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S):
        for pattern, replacement in SMALLER.items():
            text = re.sub(pattern, replacement, text)
        if language == "python" and (script := next((one for one in snippets if one[0] == "python"), None)):
            script[1] += text
        elif (text := SET_UP.sub("", text)).strip():
            snippets.append([language, text])
    return snippets


@pytest.fixture(scope="module")
def files(cage, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for name in ("alignments", "seeded-md"):
        (folder / name).mkdir()
    for name in ("protein.a3m", "alignments/first.a3m", "alignments/second.a3m"):
        (folder / name).write_text(f">row\n{TRPCAGE}\n" * 100)
    (folder / "protein.fasta").write_text(f">protein\n{TRPCAGE}\n")
    (folder / "test.fasta").write_text(f">protein\n{TRPCAGE}\n")
    (folder / "proteins.csv").write_text("name,mutations\nfirst,\nsecond,K8E\n")
    for frame, name in enumerate(["open", "closed", "folded"]):
        cage[frame].save(folder / f"{name}.pdb")
    run = cage.addSideChains()
    run.setRuns([0], 10)
    for name in ("protein.pdb", "md.pdb", "seeded-md/md.pdb"):
        run[0].save(folder / name)
    for name in ("md.dcd", "md.xtc", "run1.xtc", "run2.xtc", "seeded-md/md-0.xtc"):
        run.save(folder / name)
    seeder = Seeder.fromForceField(cage[:1], OBC)
    app.PDBFile.writeFile(seeder.topology, next(seeder.seed(cage[:1])).positions, str(folder / "mine.pdb"))
    (folder / "mine.xml").write_text(openmm.XmlSerializer.serialize(seeder.system))
    recipe = (ROOT / "examples/finetune.yaml").read_text()
    (folder / "finetune.yaml").write_text(recipe.replace("steps: 2000", "steps: 2"))
    return folder


def addRealData(request, page, folder):
    if page.stem in ("seeding", "analysis"):
        request.getfixturevalue("cage").save(folder / "out")
    if page.stem == "analysis":
        for name in ("samples", "alphaflow"):
            (folder / name).symlink_to(request.getfixturevalue("shared") / "benchmark-samples")
        return [request.getfixturevalue("benchmarkData")]
    if page.stem == "training":
        plantFamily(request.getfixturevalue("shared"), folder / "afdb")
    return []


def answerSearch(request):
    if request.path.startswith("/result/"):
        return 200, {}, pack([f">101\n{TRPCAGE}\n\0".encode()] * 2)
    return 200, {}, json.dumps({"status": "COMPLETE", "id": JOB}).encode()


@pytest.mark.parametrize("page", [page for page in PAGES if readSnippets(page)], ids=lambda page: page.stem)
def test_snippets(request, page, files, installedParameters, tmp_path):
    folder, cache = Path(shutil.copytree(files, tmp_path / "work")), Path(os.environ["OPENMM_BIOEMU_CACHE"])
    shutil.copytree(native.Model.getFolder("demo"), cache / "checkpoints/bioemu-v1.1")
    (tmp_path / "bioemu-cache").symlink_to(cache)
    standIns = ROOT / "tests/standins"
    with serving(answerSearch) as server:
        environment = os.environ | {
            "PATH": os.pathsep.join([str(standIns), str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": os.pathsep.join(map(str, [standIns, *addRealData(request, page, folder)])),
            "STAND_IN_SERVER": server,
            "SCRATCH": str(tmp_path),
        }
        for language, text in readSnippets(page):
            command = {"python": [sys.executable, "-c", PRELUDE + text], "sh": ["bash", "-euc", text]}[language]
            result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600)
            assert result.returncode == 0, f"{text}\n{result.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", (target if path else page).read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], anchor


def test_the_api_reference_is_current():
    assert runpy.run_path(ROOT / "tools/write_api.py")["describe"]() == (ROOT / "docs/api.md").read_text()
