"""Records the answers of the `bioemu` package's AlphaFold2 in tests/data/encoder, in about five minutes.

    python3 dev.py install && python3 dev.py oracle
    .conda-oracle/bin/python tests/oracle/recordalphafold.py

Random choices cannot be shared between the two sides, so the oracle is given ours as its input.
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import seededalphafold as seeded
import upstreamalphafold as upstream

ROOT = Path(__file__).parents[2]
OUTPUT = ROOT / "tests/data/encoder"
OUR_FEATURES = """
import sys, numpy
from openmmbioemu import native
features = native.SequenceEncoder.computeFeatures(native.Alignment.parse(sys.stdin.read()), 0, 0.15)
numpy.savez(sys.argv[1], clustered=features.clustered, order=features.order)
"""


def record(name, a3m, scratch):
    subprocess.run(
        [ROOT / ".conda/bin/python", "-c", OUR_FEATURES, scratch / "ours.npz"], input=a3m.encode(), check=True
    )
    ours, records = np.load(scratch / "ours.npz"), a3m.split(">")[1:]
    batch = upstream.computeFeatures("".join(f">{records[row]}" for row in ours["order"]), 0.0, keepOrder=True)
    assert upstream.getParameterShapes(batch) == {key: blocks + shape for key, blocks, shape in seeded.shapes()}
    clustered, extra = int(batch["msa_row_mask"].sum()), int(batch["extra_msa_row_mask"].sum())
    unmasked = {
        "target": batch["target_feat"][0],
        "clustered": batch["msa_feat"][0, :clustered].copy(),
        "extraTypes": batch["extra_msa"][0, :extra].astype(np.uint8),
        "extraDeletions": np.stack(
            [batch[f"extra_{key}"][0, :extra] for key in ("has_deletion", "deletion_value")], -1
        ),
    }
    batch["msa_feat"][0, :clustered] = ours["clustered"]
    single, pair = upstream.runNetwork(scratch / "parameters.npz", batch)
    np.savez_compressed(OUTPUT / f"{name}.npz", single=single, pair=pair[..., seeded.PAIR_CHANNELS], **unmasked)


def recordMasking():
    """The counts of cells after masking, by column, by whether they are unchanged, and by type."""
    a3m, counts = seeded.alignment(7, 500), np.zeros((7, 2, 23), int)
    for seed in range(12):
        batch = upstream.computeFeatures(a3m, 0.15, seed)
        before, after = batch["true_msa"][0, :500], batch["msa_feat"][0, :500, :, :23].argmax(-1)
        np.add.at(counts, (np.arange(7), (before == after).astype(int), after), 1)
    np.save(OUTPUT / "masking.npy", counts)


if __name__ == "__main__":
    OUTPUT.mkdir(exist_ok=True)
    recordMasking()
    with tempfile.TemporaryDirectory() as folder:
        seeded.writeParameters(Path(folder, "parameters.npz"))
        for case, size in seeded.CASES.items():
            record(case, seeded.alignment(*size), Path(folder))
