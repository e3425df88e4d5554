"""Stability fine-tuning corrects the rollout's target by the populations that sampling gives."""

import logging

import numpy as np
import pytest
import yaml
from conftest import CHIGNOLIN
from openmm import OpenMMException
from test_training import createProtein, createTrainer, trainInTwoProcesses

from openmmbioemu import Ensemble, EnsembleAnalyzer, Generator, Trainer, native
from openmmbioemu.training import runfolder
from openmmbioemu.training.config import readConfig
from openmmbioemu.training.feedback import SamplingSchedule, logFinalMeasurements

THERMAL_ENERGY = 0.0083144626 * 295  # In kJ/mol


@pytest.fixture
def settings(cage, tmp_path):
    """Fine-tune the demo model, whose samples are valid, towards +1 kcal/mol."""
    cage[0].save(tmp_path / "folded.pdb")
    dataset = {"reference": str(tmp_path / "folded.pdb"), "folding_free_energy": "4.184 kJ/mol"}
    return {"model": "demo", "datasets": [dataset], "rollout": {"samples": 2, "steps": 2}, "threads": 1}


def createStabilityProtein(cage, foldedShare, threshold=0.5):
    protein = createProtein()
    protein.setStability(cage[0]._native, foldedShare, threshold)
    return protein


def createMeasurement(cage, foldedCount, sampleCount):
    """The native Stability of independent samples that are each fully folded or fully unfolded."""
    ensemble = Ensemble(cage.topology, np.zeros((sampleCount, cage.topology.getNumAtoms(), 3)))
    return native.Stability.compute((np.arange(sampleCount) < foldedCount).astype(float), ensemble._native, 295)


def createSchedule(**changes):
    settings = {"output": "run", "model": "demo", "datasets": {"structures": "a.pdb"}}
    return SamplingSchedule(readConfig(settings | changes))


def readStabilityLog(directory):
    return np.genfromtxt(directory / "stabilities.csv", delimiter=",", names=True, ndmin=1)


@pytest.mark.parametrize(("offset", "slope"), [(0.15, 1), (-0.1, 1), (0.25, 0.7)])
def test_feedback_removes_a_systematic_sampling_error(cage, offset, slope):
    # The sampled folded fraction is an affine function of the rollout's target, with a delay of one measurement.
    trainer, protein = createTrainer(), createStabilityProtein(cage, 0.4)
    delayedTarget = 0.4
    for _ in range(12):
        foldedCount = round(256 * (offset + slope * delayedTarget))
        delayedTarget = trainer.getRolloutTarget(protein)
        trainer.correctRolloutTarget(protein, createMeasurement(cage, foldedCount, 256))
    assert trainer.getRolloutTarget(protein) == pytest.approx((0.4 - offset) / slope, abs=0.01)


def test_a_correction_is_bounded_and_proportional_to_a_small_sample(cage):
    def getCorrection(sampleCount, updateCount):
        trainer, protein = createTrainer(), createStabilityProtein(cage, 0.9)
        for _ in range(updateCount):
            trainer.correctRolloutTarget(protein, createMeasurement(cage, 0, sampleCount))
        return trainer.getRolloutTarget(protein) - 0.9

    assert getCorrection(8, 1) == pytest.approx(2 * getCorrection(4, 1))
    assert 0 < getCorrection(8, 1) < getCorrection(256, 1) < getCorrection(256, 10) == getCorrection(256, 20)


def test_the_loss_uses_the_corrected_target_which_the_state_restores(cage, tmp_path):
    def computeLoss(trainer, protein):
        trainer.addStability(protein, 0, 1)
        return trainer.collectLosses().stability

    trainer, restored = (createTrainer(rolloutSamples=2, rolloutSteps=2) for _ in range(2))
    protein = createStabilityProtein(cage, 0.4)
    trainer.correctRolloutTarget(protein, createMeasurement(cage, 64, 64))
    trainer.saveState(str(tmp_path / "state.ckpt"))
    restored.loadState(str(tmp_path / "state.ckpt"))
    correctedTarget = restored.getRolloutTarget(createStabilityProtein(cage, 0.4))
    assert correctedTarget == trainer.getRolloutTarget(protein) < 0.4
    assert restored.getRolloutTarget(createStabilityProtein(cage, 0.4, threshold=0.6)) == 0.4
    assert computeLoss(restored, protein) == computeLoss(trainer, createStabilityProtein(cage, correctedTarget))


def test_the_sampled_stability_agrees_with_a_generator_at_the_contact_threshold():
    samples = Generator(CHIGNOLIN, "demo", properties={"Threads": "1"}).sample(48, seed=1)
    contacts = EnsembleAnalyzer(samples[0]).compute(samples, "soft-contacts")[:, 0].astype(float)
    protein = createProtein(sequence=CHIGNOLIN)
    protein.setStability(samples[0]._native, 0.5, 0.8)
    sampled = createTrainer().sampleStability(native.Model("demo"), protein, 48, 295)
    foldedness = 1 / (1 + np.exp(-20 * (contacts - 0.8)))
    standardError = foldedness.std() * np.sqrt(2 / 48)
    sampledFoldedness = 1 / (1 + np.exp(sampled.folding.value / THERMAL_ENERGY))
    assert sampledFoldedness == pytest.approx(foldedness.mean(), abs=3 * standardError)
    assert np.mean(contacts > 0.5) > foldedness.mean() + 6 * standardError  # The default threshold would fail.


@pytest.mark.parametrize("stabilityCount", [1, 3, 200, 5000])
def test_attempts_are_bounded_by_the_rollout_samples_for_any_number_of_stabilities(stabilityCount):
    schedule, draws = createSchedule(steps=1000), np.random.default_rng(0).integers(stabilityCount, size=(1000, 4))
    attempts = [schedule.recordStep(step, indices.tolist()) for step, indices in enumerate(draws, 1)]
    assert attempts[-1].keys() == set(draws.flat)
    assert not any(attempts[:399])
    for counts in (attempts[:-1], attempts[-1:]):
        assert 0 < sum(sum(attemptCounts.values()) for attemptCounts in counts) <= 32 * draws.size


@pytest.mark.parametrize("changes", [{"rollout": {"as_published": True}}, {"stability_feedback": False}])
def test_an_open_loop_run_samples_only_at_the_end(changes):
    schedule = createSchedule(steps=100, **changes)
    assert [step for step in range(1, 101) if schedule.recordStep(step, [0])] == [100]


def test_a_run_with_feedback_resumes_exactly(settings, tmp_path, monkeypatch, caplog):
    settings |= {"steps": 10, "checkpoint_every": 5}
    with caplog.at_level(logging.INFO, "openmmbioemu"):
        uninterrupted = Trainer(settings | {"output": tmp_path / "uninterrupted"}).train()
    log = readStabilityLog(uninterrupted)
    assert log[["step", "dataset", "target", "attempts"]].tolist() == [(4, 1, 1, 8), (8, 1, 1, 8), (10, 1, 1, 6)]
    # The demo model is more stable than the target, so each correction lowers the folded fraction.
    foldedShare = 1 / (1 + np.exp(4.184 / THERMAL_ENERGY))
    assert foldedShare > log["rollout_target"][0] > log["rollout_target"][1] == log["rollout_target"][2]
    assert f"interval {log['lower'][-1]:.2f} to {log['upper'][-1]:.2f}" in caplog.text

    interrupted, takeStep = Trainer(settings | {"output": tmp_path / "resumed"}), Trainer._takeStep

    def takeStepOrInterrupt(step):
        if step == 9:
            raise KeyboardInterrupt
        return takeStep(interrupted, step)

    monkeypatch.setattr(interrupted, "_takeStep", takeStepOrInterrupt)
    with pytest.raises(KeyboardInterrupt):
        interrupted.train()
    resumed = Trainer(settings | {"output": tmp_path / "resumed"}).train()
    for name in ("checkpoint.ckpt", "state.ckpt", "log.csv", "stabilities.csv"):
        assert (resumed / name).read_bytes() == (uninterrupted / name).read_bytes()


def test_two_processes_sample_the_same_stabilities_as_one(settings, tmp_path):
    settings |= {"steps": 3, "draws_per_step": 2}
    expected = readStabilityLog(Trainer(settings | {"output": tmp_path / "single"}).train())
    assert expected["step"].tolist() == [2, 3]
    assert expected["valid"].all()
    (tmp_path / "run.yaml").write_text(yaml.safe_dump(settings | {"output": "run"}))
    trainInTwoProcesses(tmp_path / "run.yaml")
    np.testing.assert_allclose(readStabilityLog(tmp_path / "run").tolist(), expected.tolist(), atol=0.01)


@pytest.mark.parametrize(
    ("lower", "upper", "validCount", "isMissed"),
    [
        (0.9, 1.1, 9, False),
        (1.05, 1.2, 9, False),
        (1.15, 1.3, 9, True),
        (-np.inf, 0.8, 9, True),
        (-np.inf, np.inf, 0, True),
    ],
)
def test_a_missed_target_is_a_warning(caplog, lower, upper, validCount, isMissed):
    row = {"dataset": 1, "target": 1, "sampled": np.nan, "lower": lower, "upper": upper, "attempts": 9}
    logFinalMeasurements([row | {"valid": validCount}])
    assert ("1 of 1 stabilities miss their target" in caplog.text) == isMissed


def test_a_foreign_stability_log_is_not_replaced(tmp_path):
    (tmp_path / "stabilities.csv").write_text("variant,dG\n")
    with pytest.raises(OpenMMException, match=r"stabilities\.csv was saved by another program"):
        runfolder.start(tmp_path, {}, "", 0, hasStabilities=True)
    assert [path.name for path in tmp_path.iterdir()] == ["stabilities.csv"]
    runfolder.start(tmp_path, {}, "", 0, hasStabilities=False)
    assert (tmp_path / "stabilities.csv").read_text() == "variant,dG\n"
