"""Weights and embeddings from a formula, for the oracle, the tests and the benchmark. It needs NumPy alone.

Run with a folder, it writes there the models and the embeddings that the tests use.
"""

import hashlib
import io
import pickle
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np

FULL_SIZE = {
    "dim_hidden": 1024,
    "dim_model": 512,
    "dim_pair": 256,
    "dropout": 0.1,
    "max_distance_relative": 128,
    "num_buckets": 64,
    "num_heads": 32,
    "num_layers": 8,
}
# Changes to the full size. No width of "odd" is a multiple of a vector's.
MODELS = {
    "plain": {},
    "gated": {"extra_residue_embeds": True},
    "odd": {
        "dim_model": 60,
        "dim_pair": 10,
        "dim_hidden": 35,
        "num_heads": 3,
        "num_layers": 2,
        "num_buckets": 12,
        "extra_residue_embeds": True,
        "max_distance_relative": 20,
    },
}
# The diffusion time at which the scores of each length are recorded.
TIMES = {7: 0.001, 33: 0.99, 131: 0.5, 301: 0.1234}
DEMO_CONFIG = Path(__file__).parents[2] / "models/demo/config.yaml"


def uniform(name, shape):
    """Numbers in [-1, 1): SplitMix64 of the name's CRC-32 and the element's index."""
    result = np.empty(int(np.prod(shape)), np.float32)
    for first in range(0, result.size, 1 << 20):
        index = np.arange(first, min(first + (1 << 20), result.size), dtype=np.uint64)
        z = (index + np.uint64(zlib.crc32(name.encode()) << 32)) * np.uint64(0x9E3779B97F4A7C15)
        z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        result[first : first + index.size] = (z >> np.uint64(40)).astype(np.float32) / (1 << 23) - 1
    return result.reshape(shape)


def tensor(name, shape):
    """A weight tensor, scaled so that each term of the network bears on the result."""
    u = uniform(name, shape)
    if "alpha" in name:
        return np.asarray(0.3 + 0.1 * u)
    if name.endswith(".bias"):
        return 0.2 * u
    if "trained_point_weight" in name or "_mul" in name or "_add" in name or "rp_proj" in name:
        return u
    if len(shape) == 1:
        return 1 + 0.2 * u
    return np.float32(np.sqrt(3 / shape[1])) * u


def sequence(length):
    return "".join("ACDEFGHIKLMNPQRSTVWY"[(7 * i + i // 20) % 20] for i in range(length))


def embedding(length):
    return 1000 * uniform("single", (length, 384)), 20 * uniform("pair", (length, length, 128))


def shapes(config):
    width, pair, heads, hidden = (config[key] for key in ("dim_model", "dim_pair", "num_heads", "dim_hidden"))
    result = {"step_emb.dummy": (0,), "rp_proj.relative_attention_bias.weight": (config["num_buckets"], pair)}

    def add(name, *shape, bias=True):
        result[f"{name}.weight"] = shape
        if bias:
            result[f"{name}.bias"] = shape[:1]

    for track, inputs, outputs in (("x1d_proj", 384, width), ("x2d_proj", 128, pair)):
        add(f"{track}.0", inputs)
        add(f"{track}.1", outputs, inputs, bias=False)
    for index in range(config["num_layers"]):
        layer = f"st_module.encoder.layers.{index}"
        add(f"{layer}.norm1", width)
        add(f"{layer}.norm2", width)
        result[f"{layer}.attn.trained_point_weight"] = (heads,)
        for kind, points in (("query", 4), ("key", 4), ("value", 8)):
            add(f"{layer}.attn.scalar_{kind}", width, width, bias=False)
            add(f"{layer}.attn.point_{kind}", 3 * points * heads, width, bias=False)
        add(f"{layer}.attn.pair_bias", heads, pair, bias=False)
        add(f"{layer}.attn.pair_value", width, pair, bias=False)
        add(f"{layer}.attn.fc_out", width, 2 * width + 32 * heads)
        add(f"{layer}.ffn.ff.0", hidden, width)
        add(f"{layer}.ffn.ff.3", width, hidden)
        if config.get("extra_residue_embeds"):
            for track, shape in (("1d", (30, width)), ("2d", (1000, pair))):
                add(f"{layer}.x{track}_mul", *shape, bias=False)
                add(f"{layer}.x{track}_add", *shape, bias=False)
                result[f"{layer}.alpha_{track}"] = ()
    for head in ("fc_t", "fc_eps"):
        add(f"st_module.diff_head.{head}.0", width)
        add(f"st_module.diff_head.{head}.1", width, width)
        add(f"st_module.diff_head.{head}.3", 3, width)
    return {f"model_nn.{name}": shape for name, shape in result.items()}


def writeCheckpoint(path, tensors):
    """Write arrays in the format of torch.save, which the oracle then reads with torch.load."""

    def literal(value):
        return pickle.dumps(value, 2)[2:-1]

    data = io.BytesIO()
    data.write(b"\x80\x02}")
    with zipfile.ZipFile(path, "w") as archive:
        for key, (name, array) in enumerate(tensors.items()):
            data.write(literal(name) + b"ctorch._utils\n_rebuild_tensor_v2\n((" + literal("storage"))
            data.write(b"ctorch\nFloatStorage\n" + literal(str(key)) + literal("cpu") + literal(array.size) + b"tQ")
            data.write(literal(0) + literal(array.shape) + literal(tuple(step // 4 for step in array.strides)))
            data.write(literal(False) + b"ccollections\nOrderedDict\n)RtRs")
            archive.writestr(f"checkpoint/data/{key}", array.astype("<f4").tobytes())
        archive.writestr("checkpoint/data.pkl", data.getvalue() + b".")
        archive.writestr("checkpoint/version", "3\n")


def writeModel(folder, **changes):
    """Write a model folder, at full size unless settings are changed."""
    config = FULL_SIZE | changes
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    network = "".join(f"  {key}: {value}\n" for key, value in config.items())
    processes = "sdes:" + DEMO_CONFIG.read_text().split("sdes:")[1]
    (folder / "config.yaml").write_text(
        f"score_model:\n  _target_: bioemu.shortcuts.DiGConditionalScoreModel\n{network}{processes}"
    )
    writeCheckpoint(folder / "checkpoint.ckpt", {name: tensor(name, shape) for name, shape in shapes(config).items()})
    return folder


def writeEmbedding(folder, length):
    """Add an embedding to a folder with the layout of upstream's cache."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for part, values in zip(("single", "pair"), embedding(length), strict=True):
        np.save(Path(folder, f"{hashlib.sha256(sequence(length).encode()).hexdigest()}_{part}.npy"), values)


if __name__ == "__main__":
    for model, settings in MODELS.items():
        writeModel(Path(sys.argv[1], model), **settings)
    for residues in TIMES:
        writeEmbedding(Path(sys.argv[1], "embeddings"), residues)
        Path(sys.argv[1], f"{residues}.fasta").write_text(sequence(residues))
