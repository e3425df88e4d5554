"""Converting all of a native Ensemble but its topology and coordinates to and from JSON values."""

import hashlib
import json
import math
from typing import Any

import numpy as np

import openmmbioemu.native as native

from .samplefolder import describeSteering
from .values import Array


def createPlaceholder(frameCount: int) -> Any:
    """A native Ensemble without atoms, which carries only metadata."""
    return native.Ensemble(native.Topology(), np.empty((frameCount, 0, 3)))


def encodeTimeSteps(timeSteps: tuple[float, ...]) -> list[float | None]:
    return [None if math.isnan(timeStep) else timeStep for timeStep in timeSteps]


def decodeTimeSteps(timeSteps: list[float | None]) -> list[float]:
    return [timeStep or math.nan for timeStep in timeSteps]


def getMetadata(ensemble: Any) -> dict[str, Any]:
    metadata = json.loads(ensemble.getProvenance()) | {"sourceIndices": list(ensemble.getSourceIndices())}
    metadata |= describeSteering(ensemble.getSteering())
    if starts := list(ensemble.getRunStarts()):
        metadata["runs"] = {"starts": starts, "timeSteps": encodeTimeSteps(ensemble.getTimeSteps())}
    if len(set(weights := ensemble.getWeights())) > 1:
        metadata["weights"] = list(weights)
    return metadata | {"dependence": describeDependence(ensemble)}


def describeDependence(ensemble: Any) -> dict[str, Any]:
    dependence = ensemble.getDependence()
    return {
        "version": 1,
        "ids": dependence.ids,
        "kinds": dependence.kinds,
        "timeSteps": encodeTimeSteps(dependence.timeSteps),
        "origins": dependence.origins,
        "indices": dependence.indices,
        "totalWeight": ensemble.getTotalWeight(),
    }


def setMetadata(ensemble: Any, metadata: dict[str, Any]) -> None:
    """Also takes metadata without "dependence", as a sampling run writes it and earlier versions stored it."""
    # These two keys describe a directory, not its frames.
    provenance = {key: value for key, value in metadata.items() if key not in ("resumable", "trajectorySha256")}
    if "sourceIndices" in provenance:
        ensemble.setSourceIndices(provenance.pop("sourceIndices"))
    if "weights" in provenance:
        ensemble.setWeights(provenance.pop("weights"))
    storedDependence, runs = provenance.pop("dependence", None), provenance.pop("runs", None)
    if storedDependence:
        setDependence(ensemble, storedDependence)
    if bias := provenance.pop("bias", None):
        steering = native.Steering()
        steering.ancestors, steering.energies = bias["ancestors"], bias["energies"]
        steering.temperature = bias["temperature"]
        ensemble.setSteering(steering)
    ensemble.setProvenance(json.dumps(provenance))
    if runs and not storedDependence:
        ensemble.setRuns(runs["starts"], decodeTimeSteps(runs["timeSteps"]))
    elif "settings" in provenance and not storedDependence:
        identifySamples(ensemble)


def setDependence(ensemble: Any, values: dict[str, Any]) -> None:
    if values["version"] != 1:
        raise ValueError(f'"dependence" has version {values["version"]}, which needs a newer openmm-bioemu')
    dependence = native.Dependence()
    dependence.ids, dependence.kinds = values["ids"], values["kinds"]
    dependence.timeSteps = decodeTimeSteps(values["timeSteps"])
    dependence.origins, dependence.indices = values["origins"], values["indices"]
    ensemble.setDependence(dependence)
    ensemble.setTotalWeight(values["totalWeight"])


def identifySamples(ensemble: Any) -> None:
    """Derive the origin's ID from the sampling settings. Equal settings, which include the seed, give equal samples."""
    settings = json.dumps(json.loads(ensemble.getProvenance())["settings"], sort_keys=True)
    dependence = ensemble.getDependence()
    dependence.ids = [hashlib.sha256(settings.encode()).hexdigest()[:16]]
    dependence.indices = ensemble.getSteering().ancestors or ensemble.getSourceIndices()
    ensemble.setDependence(dependence)


def setRunFromTimes(ensemble: Any, times: Array) -> None:
    """Declare one run. If `times` rise, a difference of several times the smallest one is a gap of removed frames."""
    differences = np.diff(np.asarray(times, float))
    stepCounts = np.ones(len(differences), int)
    if differences.min() > 0 and differences.sum() / differences.min() < 2**30:
        stepCounts = np.rint(differences / differences.min()).astype(int)
    ensemble.setRuns([0], [differences[0] / stepCounts[0] if differences[0] > 0 else math.nan])
    dependence = ensemble.getDependence()
    dependence.indices = [0, *np.cumsum(stepCounts).tolist()]
    ensemble.setDependence(dependence)


def hasGaps(ensemble: Any) -> bool:
    """Whether the frames of some run are unevenly spaced in time."""
    return any((np.diff(steps) != 1).any() for steps in listStepIndices(ensemble))


def computeTimes(ensemble: Any) -> Array | None:
    """In ps, continuing from run to run. They are 0 unless all runs have one known time step, and None for samples."""
    if not ensemble.getRunStarts():
        return None
    timeSteps = set(np.nan_to_num(ensemble.getTimeSteps()))
    stepCounts = np.diff(ensemble.getStepIndices(), prepend=0)
    stepCounts[list(ensemble.getRunStarts()[1:])] = 1
    return np.cumsum(stepCounts) * (timeSteps.pop() if len(timeSteps) == 1 else 0.0)


def listStepIndices(ensemble: Any) -> list[Array]:
    """For each run, the number of time steps from its first frame to each of its frames."""
    starts = ensemble.getRunStarts()
    return np.split(np.array(ensemble.getStepIndices()), starts[1:]) if starts else []


def countFramesBefore(ensemble: Any, stepCounts: list[int]) -> list[int]:
    """For each run, the number of its frames within the given number of time steps from its first frame."""
    return [int((steps < count).sum()) for steps, count in zip(listStepIndices(ensemble), stepCounts, strict=True)]
