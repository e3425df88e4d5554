"""A restarted simulation gives the CoverageReporter file of an uninterrupted one."""

import io
from pathlib import Path

import numpy as np
import openmm
import pytest
from conftest import snapshot
from openmm import OpenMMException, app

from openmmbioemu import CoverageReporter


@pytest.fixture
def simulate(cage, tmp_path, monkeypatch):
    """The simulation starts in reference a, and visits b at step 2 and c at step 6."""
    monkeypatch.chdir(tmp_path)
    references = {"a": cage[0], "b": cage[1], "c": cage[2]}
    system = openmm.System()
    for _ in cage.topology.atoms():
        system.addParticle(1)

    def runSteps(firstStep, lastStep, frames=(0, 0, 1, 3, 0, 3, 2, 3, 1), file="coverage.csv", **options):
        platform = openmm.Platform.getPlatform("Reference")
        simulation = app.Simulation(cage.topology, system, openmm.VerletIntegrator(0.5), platform)
        simulation.currentStep = firstStep
        simulation.context.setTime(0.5 * firstStep)
        simulation.context.setPositions(cage.getPositions(frames[firstStep]))
        reporter = CoverageReporter(file, 1, **{"references": references, "threshold": 0.01} | options)
        reporter.describeNextReport(simulation)
        simulation.reporters.append(reporter)
        for frame in frames[firstStep + 1 : lastStep + 1]:
            simulation.context.setPositions(cage.getPositions(frame))
            simulation.step(1)
        return reporter

    return runSteps


def readRows(path="coverage.csv"):
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


@pytest.mark.parametrize("append", [None, True])
@pytest.mark.parametrize("hasRecord", [True, False])
@pytest.mark.parametrize(("checkpointStep", "killStep"), [(2, 2), (3, 3), (3, 7)])
def test_a_restart_continues_the_rows_and_the_coverage(simulate, append, hasRecord, checkpointStep, killStep):
    simulate(0, 8, file="expected.csv")
    simulate(0, killStep)
    with Path("coverage.csv").open("a") as file:
        file.write("9,4.")
    if not hasRecord:
        Path("coverage.csv.json").unlink()
    simulate(checkpointStep, 8, append=append)
    assert Path("coverage.csv").read_text() == Path("expected.csv").read_text()
    np.testing.assert_allclose(3 * readRows()[:, -2:].T, [[1, 2, 2, 2, 2, 3, 3, 3], [0, 1, 1, 1, 1, 2, 2, 2]], 1e-5)
    assert len(Path("coverage.csv.bak1").read_text().splitlines()) == killStep - checkpointStep + 2


def test_an_initial_reference_that_no_row_has_hit_is_no_discovery_after_a_restart(simulate):
    frames = 0, 3, 3, 0
    simulate(0, 2, frames)
    reporter = simulate(2, 3, frames)
    assert (reporter.coverage, reporter.discovered) == (1 / 3, 0)
    assert not Path("coverage.csv.bak1").exists()


def test_a_new_simulation_moves_the_previous_rows_to_a_backup(simulate):
    simulate(0, 4)
    previous = Path("coverage.csv").read_text()
    simulate(0, 3, threshold=0.02)
    simulate(3, 5, append=False)
    assert Path("coverage.csv.bak1").read_text() == previous
    assert readRows("coverage.csv.bak2")[:, 0].tolist() == [1, 2, 3]
    assert readRows()[:, 0].tolist() == [4, 5]


def test_append_keeps_the_rows_when_the_step_count_is_reset(simulate):
    simulate(0, 2)
    reporter = simulate(0, 1, (1, 2), append=True)
    assert readRows()[:, 0].tolist() == [1, 2, 1]
    assert (reporter.coverage, reporter.discovered) == (1, 2 / 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 0.011}, "another threshold"),
        ({"metric": "lddt"}, "another metric"),
        ({"frames": [5] * 9}, "does not match the simulation"),
        ({"file": io.StringIO(), "append": True}, "needs the path"),
    ],
)
def test_another_simulation_does_not_continue_the_file(simulate, options, message):
    simulate(0, 4)
    before = snapshot(".")
    with pytest.raises(OpenMMException, match=message):
        simulate(3, 8, **options)
    assert snapshot(".") == before


@pytest.mark.parametrize("append", [None, True, False])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("coverage.csv", b'#"Step","Time (ps)"\n1,0.5\n'),
        ("coverage.csv", b"\nnotes"),
        ("coverage.csv", b"\x00\xff"),
        ("coverage.csv.json", b'{"format": 1}'),
    ],
)
def test_a_foreign_file_is_refused(simulate, name, content, append):
    Path(name).write_bytes(content)
    before = snapshot(".")
    with pytest.raises(OpenMMException, match="not written by a CoverageReporter"):
        simulate(0, 1, append=append)
    assert snapshot(".") == before
