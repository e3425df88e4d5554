"""Each long command, killed at random moments or out of disk, leaves nothing corrupt and goes on to the same result."""

import json
import os
import random
import shlex
import signal
import subprocess
import time
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import mdtraj
import numpy as np
import openmm
import pytest
import yaml
from conftest import CHIGNOLIN, COMMAND, TRPCAGE
from seeds import OBC
from test_curation import plantFamily
from test_steering import createBond
from test_training import TINY

SAMPLING = "--model", "demo", "--sampler", "multistep", "--seed", 1, "--batch-size", 16, "--output-dir", "out"
JOBS = "sample", "steer", "seed", "train", "embed", "curate"
# Batches may be cut differently, and the others are a job's own bookkeeping.
NOT_COMPARED = "batch_*.npz", ".*", "*.sqlite*"


@pytest.fixture
def words(request, cage, tmp_path):
    """A command that writes to "out" in its working folder."""
    if request.param == "sample":
        return "sample", CHIGNOLIN, 300, *SAMPLING
    if request.param == "steer":
        (tmp_path / "bond.xml").write_text(openmm.XmlSerializer.serialize(createBond()))
        return "sample", CHIGNOLIN, 300, *SAMPLING, "--forces", tmp_path / "bond.xml", "--num-particles", 16
    cage.save(tmp_path / "data")
    if request.param == "seed":
        return "seed", tmp_path / "data", "-n", 8, "--force-field", *OBC, "--threads", 1, "-o", "out"
    if request.param == "train":
        datasets = [{"structures": "data", "embedding": "learned"}]
        settings = {"output": "$PWD/out", "network": TINY, "datasets": datasets, "steps": 40, "checkpoint_every": 10}
        (tmp_path / "train.yaml").write_text(yaml.safe_dump(settings | {"batch_size": 2, "threads": 1}))
        return "train", tmp_path / "train.yaml"
    if request.param == "embed":
        parameters = request.getfixturevalue("parameters")
        return "embed", TRPCAGE, "--msa", "single", "--parameters", parameters, "--cache-embeds-dir", "out"
    plantFamily(request.getfixturevalue("shared"), tmp_path / "models")
    return "curate", tmp_path / "models", "-o", "out"


def start(words, folder):
    folder.mkdir(exist_ok=True)
    environment = os.environ | {"PWD": str(folder)}
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    return subprocess.Popen([COMMAND, *map(str, words)], cwd=folder, env=environment, **options)


def finish(words, folder):
    """The contents of each file that the result consists of."""
    with start(words, folder) as process:
        errors = process.communicate()[1]
    assert process.returncode == 0, errors
    assert not list(folder.rglob("*.partial")), "litter"
    files = (path for path in (folder / "out").rglob("*") if path.is_file() and not any(map(path.match, NOT_COMPARED)))
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def assertNothingIsCorrupt(folder):
    readers = {
        ".json": lambda path: json.loads(path.read_text()),
        ".xml": ElementTree.parse,
        ".npy": np.load,
        ".npz": lambda path: dict(np.load(path)),
        ".ckpt": lambda path: zipfile.ZipFile(path).testzip() is None,
        ".xtc": lambda path: len(mdtraj.formats.XTCTrajectoryFile(str(path)).read()[0]),
        ".pdb": lambda path: path.read_text().rstrip().endswith("END"),
    }
    for path in folder.rglob("*"):
        if path.suffix in readers:
            assert readers[path.suffix](path) is not False, path


@pytest.mark.parametrize(
    ("words", "numKills"),
    [("steer", 2), *(pytest.param(job, 17, marks=pytest.mark.slow) for job in JOBS)],
    indirect=["words"],
)
def test_kills_at_random_moments(words, numKills, tmp_path):
    def waitForOutput(process, folder):
        while not (folder / "out").exists() and process.poll() is None:
            time.sleep(0.002)

    with start(words, tmp_path / "whole") as process:
        waitForOutput(process, tmp_path / "whole")
        begun = time.monotonic()
    working = time.monotonic() - begun
    expected, chance, kills, rounds = finish(words, tmp_path / "whole"), random.Random(1), 0, 0
    while kills < numKills:
        folder = tmp_path / str(rounds := rounds + 1)
        for _ in range(min(2, numKills - kills)):  # The second kill can fall in the resuming.
            isFresh, launched = not folder.exists(), time.monotonic()
            with start(words, folder) as process:
                waitForOutput(process, folder)
                startUp = time.monotonic() - launched if isFresh else startUp  # noqa: F821
                time.sleep(chance.uniform(0, working) + (0 if isFresh else startUp))
                if process.poll() is not None:
                    break
                os.killpg(process.pid, signal.SIGKILL)
            kills += 1
            assertNothingIsCorrupt(folder)
        assert finish(words, folder) == expected


@pytest.mark.parametrize(
    ("words", "shares"),
    [("sample", [0.9]), *(pytest.param(job, [0.01, 0.2, 0.5, 0.8, 0.95], marks=pytest.mark.slow) for job in JOBS)],
    indirect=["words"],
)
def test_a_full_disk(words, shares, tmp_path):
    if subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", tmp_path]).returncode != 0:
        pytest.skip("a small disk cannot be mounted here")
    expected = finish(words, tmp_path / "whole")
    size = sum(path.stat().st_size for path in (tmp_path / "whole").rglob("*"))
    for share in shares:
        (disk := tmp_path / f"disk-{share}").mkdir()
        folder, command = tmp_path / f"rescued-{share}", shlex.join(map(str, [COMMAND, *words]))
        script = (
            f'mount -t tmpfs -o size={1 + int(share * size)} none "$0"; cd "$0"; {command}; s=$?; cp -a . "$1"; exit $s'
        )
        result = subprocess.run(["unshare", "-rm", "sh", "-c", script, disk, folder], capture_output=True, text=True)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == 1, result.stderr
        assert any(text in result.stderr for text in ("No space left", "disk is full")), result.stderr
        assertNothingIsCorrupt(folder)
        assert finish(words, folder) == expected


def test_two_jobs_share_one_cache(installedParameters, smallModel, tmp_path):
    flags = "--msa", "single", "--model", smallModel, "--filter", "none", "--num-steps", 3, "--seed", 1
    words = "sample", TRPCAGE, 2, "out", *flags
    jobs = [start(words, tmp_path / name) for name in ("first", "second")]
    assert [job.communicate() and job.returncode for job in jobs] == [0, 0]
    cache = Path(os.environ["OPENMM_BIOEMU_CACHE"])
    assert len(list(cache.rglob("*_pair.npy"))) == 1
    assertNothingIsCorrupt(cache)
    assert finish(words, tmp_path / "first") == finish(words, tmp_path / "second") == finish(words, tmp_path / "third")
