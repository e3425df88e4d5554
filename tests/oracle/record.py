"""Records the answers of the `bioemu` package in tests/data, so that the tests need no peer.

    python3 dev.py oracle
    .conda-oracle/bin/python tests/oracle/record.py [PART ...]

With no part named it records all, in about half an hour. `filter` needs OPENMM_BIOEMU_TEST_DATA.
"""

import json
import os
import sys
import tempfile
from collections import OrderedDict
from pathlib import Path

import numpy as np
import seeded
import torch
from measures import DISTRIBUTIONS, SEQUENCES, distributionFile, measure
from scipy.spatial.transform import Rotation
from upstream import Upstream, buildAtoms, loadProcesses, passesFilter

DATA = Path(__file__).parents[1] / "data"
DEMO = Path(__file__).parents[2] / "models/demo"


def output(name):
    (DATA / name).parent.mkdir(parents=True, exist_ok=True)
    return DATA / name


def saveRows(name, *arrays):
    """Save arrays side by side as (samples, residues, columns)."""
    np.save(output(name), np.concatenate([a.reshape(*a.shape[:2], -1) for a in arrays], axis=2).astype(np.float32))


def randomFrames(count, length, spread=1.0):
    random = np.random.default_rng(length)
    # Multiples of 2^-16 nm stay exact in float32 when a test moves them by 50 nm.
    positions = np.round(spread * random.normal(size=(count, length, 3)) * 2**16) / 2**16
    rotations = Rotation.random(count * length, rng=random).as_matrix().reshape(count, length, 3, 3)
    return positions.astype(np.float32), rotations.astype(np.float32)


def demo(protein, dropout=0.0):
    single, pair = (np.load(DEMO / f"{protein}_{part}.npy") for part in ("single", "pair"))
    return Upstream(DEMO, SEQUENCES[protein], single, pair, dropout)


def scores():
    """Columns: position, rotation, translation score, rotation score."""
    for name, changes in seeded.MODELS.items():
        with tempfile.TemporaryDirectory() as folder:
            seeded.writeModel(folder, **changes)
            for length in [33] if name == "odd" else seeded.TIMES:
                frames = randomFrames(3 if length < 100 else 1, length, spread=0.25 * length ** (1 / 3))
                upstream = Upstream(folder, seeded.sequence(length), *seeded.embedding(length))
                saveRows(f"scores/{name}-{length}.npy", *frames, *upstream.score(*frames, seeded.TIMES[length]))


def schedule():
    """Columns: time, standard deviation of positions, scale of the rotation score."""
    processes = loadProcesses(DEMO)
    times = torch.tensor([*(np.arange(1, 1000) / 1000), *np.geomspace(1e-4, 0.9999, 100)], dtype=torch.float32)
    rows = [(t, processes["pos"].sigma(t), processes["node_orientations"].get_score_scaling(t)) for t in times[:, None]]
    np.save(output("schedule.npy"), torch.tensor(rows).numpy())


def runs():
    """Columns: position and rotation at the start, and at the end."""
    for protein, sampler in (("chignolin", "dpm"), ("trpcage", "dpm"), ("chignolin", "heun")):
        frames = randomFrames(15, len(SEQUENCES[protein]))
        saveRows(f"runs/{protein}-{sampler}.npy", *frames, *demo(protein).denoise(*frames, sampler))


def backbone():
    frames = randomFrames(2, 20)
    saveRows("backbone/frames.npy", *frames)
    np.save(output("backbone/atoms.npy"), buildAtoms(seeded.sequence(20), *frames))


def filterVerdicts():
    dropped = {}
    for name in ("chignolin-a", "ubiquitin-200", "6obk-500", "6obk-500-fast-sampler"):
        folder = Path(os.environ["OPENMM_BIOEMU_TEST_DATA"]) / "ensembles" / name
        batches = [np.load(file) for file in sorted(folder.glob("batch_*.npz"))]
        frames = (np.concatenate([batch[key] for batch in batches]) for key in ("pos", "node_orientations"))
        dropped[name] = np.flatnonzero(~passesFilter(batches[0]["sequence"].item(), *frames)).tolist()
    output("dropped.json").write_text(json.dumps(dropped) + "\n")


def checkpoints():
    """The same few tensors in each way that torch.save can write them."""
    matrix = torch.arange(12.0).reshape(3, 4) - 3
    state = {
        "matrix": matrix,
        "transposed": matrix.T,
        "slice": matrix[1:, ::2],
        "expanded": matrix[0, 1].expand(70000),
        "scalar": torch.tensor(2.5),
        "empty": torch.empty(0),
    }
    ordered = OrderedDict(state)
    ordered._metadata = OrderedDict({"": {"version": 1}})

    def save(name, value, **options):
        torch.save(value, output(f"checkpoints/{name}.ckpt"), **options)

    save("dict", state)
    save("ordered", ordered)
    save("parameters", {name: torch.nn.Parameter(value) for name, value in state.items()})
    save("legacy", ordered, _use_new_zipfile_serialization=False)
    for protocol in (3, 4, 5):
        save(f"protocol{protocol}", ordered, pickle_protocol=protocol)
    for dtype in ("float16", "bfloat16", "float64"):
        converted = {name: value.to(getattr(torch, dtype)) for name, value in state.items()}
        save(dtype, converted | {"expanded": converted["matrix"][0, 1].expand(70000)})
    save("wrapped", {"epoch": 3, "state_dict": state})
    save("module", torch.nn.Identity())
    torch.serialization.set_crc32_options(False)
    save("no-checksums", state)
    torch.serialization.set_crc32_options(True)
    torch.serialization.register_package(0, lambda _: "cuda:3", lambda *_: None)
    save("cuda", state)


def distributions():
    for seed, case in enumerate(DISTRIBUTIONS):
        protein, sampler, dropout, noise, count = case
        torch.manual_seed(seed)
        upstream = demo(protein, dropout)
        batches = [upstream.sample(50, sampler, noise=noise) for _ in range(count // 50)]
        positions, rotations = (np.concatenate(part) for part in zip(*batches, strict=True))
        np.savez_compressed(
            output(f"distributions/{distributionFile(*case)}"),
            measures=measure(positions),
            valid=passesFilter(SEQUENCES[protein], positions, rotations),
        )


def igso3():
    """Columns: sigma, angle, score. The angles are those that the noise reaches."""
    process = loadProcesses(DEMO)["node_orientations"]
    rows = []
    for time in torch.linspace(0.001, 0.999, 25)[:, None]:
        sigma = process._marginal_std(time).item()
        angles = torch.linspace(0.2 * min(sigma, 1), min(3.5 * sigma, 3.1), 12)
        scores = process.compute_score(angles[:, None] * torch.tensor([0.6, 0, -0.8]), time.expand(12))
        rows += [(sigma, angle, score[0] / 0.6) for angle, score in zip(angles, scores, strict=True)]
    np.save(output("igso3.npy"), torch.tensor(rows).numpy())


def stability():
    """The loss of property fine-tuning and its gradient, from given noise, against a reference of the model's own."""
    upstream, noise = demo("chignolin"), randomFrames(6, 10)
    ends = np.load(DATA / "runs/chignolin-dpm.npy")[:, :, 12:15]
    reference = ends[np.argsort(ends.var(axis=1).sum(axis=1))[3]]
    loss = upstream.fitStability(*noise, reference, 0.2, 0.9)
    gradients = {name: value.grad for name, value in upstream.network.named_parameters() if value.numel()}
    norms = {name: gradient.norm().item() for name, gradient in gradients.items()}
    vectors = {name: gradient.numpy() for name, gradient in gradients.items() if "norm1" in name}
    np.savez(
        output("stability.npz"),
        positions=noise[0],
        rotations=noise[1],
        reference=reference,
        loss=loss,
        norms=json.dumps(norms),
        **vectors,
    )


PARTS = {
    "scores": scores,
    "schedule": schedule,
    "runs": runs,
    "backbone": backbone,
    "filter": filterVerdicts,
    "distributions": distributions,
    "checkpoints": checkpoints,
    "igso3": igso3,
    "stability": stability,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
