"""The cases and the measures by which our distributions are compared with upstream's."""

import numpy as np

SEQUENCES = {"chignolin": "GYDPETGTWG", "trpcage": "NLYIQWLKDGGPSSGRPPPS"}

# Protein, sampler, dropout, noise (None: the sampler's default), number of samples
DISTRIBUTIONS = [
    ("chignolin", "dpm", 0.0, None, 1000),
    ("chignolin", "dpm", 0.1, None, 1000),
    ("chignolin", "heun", 0.0, None, 1000),
    ("chignolin", "heun", 0.1, None, 1000),
    ("chignolin", "dpm", 0.0, 0.5, 500),
    ("trpcage", "dpm", 0.0, None, 500),
    ("trpcage", "dpm", 0.1, None, 500),
    ("trpcage", "heun", 0.1, None, 500),
]
MEASURES = [
    "radius of gyration",
    "end to end",
    "CA 3 to 8",
    "first CA to the middle",
    "mean CA step",
    "longest CA step",
]


def distributionFile(protein, sampler, dropout, noise, _count):
    return f"{protein}-{sampler}-dropout{dropout}{'' if noise is None else f'-noise{noise}'}.npz"


def measure(ca):
    """MEASURES of CA positions, as (frames, measures)."""

    def distance(i, j):
        return np.linalg.norm(ca[:, i] - ca[:, j], axis=-1)

    steps = np.linalg.norm(np.diff(ca, axis=1), axis=-1)
    radius = np.sqrt(ca.var(axis=1).sum(axis=-1))
    middle = ca.shape[1] // 2
    return np.stack([radius, distance(0, -1), distance(2, 7), distance(0, middle), steps.mean(1), steps.max(1)], axis=1)
