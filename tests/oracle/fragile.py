"""Copies of the demo model that compute the same function in exact arithmetic, but not in 16 bits. It needs NumPy."""

import io
import pickle
import sys
import zipfile
from collections import OrderedDict
from pathlib import Path

import numpy as np
from seeded import DEMO_CONFIG, uniform, writeCheckpoint

LAYER = "model_nn.st_module.encoder.layers.1"
WIDTH, PAIR_WIDTH, HIDDEN_WIDTH, HEAD_COUNT = 128, 32, 256, 8


def readDemoTensors():
    def rebuildTensor(storage, offset, shape, strides, *_):
        return np.lib.stride_tricks.as_strided(storage[offset:], shape, [4 * stride for stride in strides]).copy()

    class Unpickler(pickle.Unpickler):
        def find_class(self, module, name):
            return {"_rebuild_tensor_v2": rebuildTensor, "OrderedDict": OrderedDict, "FloatStorage": None}[name]

        def persistent_load(self, identifier):
            return np.frombuffer(archive.read(f"{root}/data/{identifier[2]}"), "<f4")

    with zipfile.ZipFile(DEMO_CONFIG.with_name("checkpoint.ckpt")) as archive:
        root = archive.namelist()[0].partition("/")[0]
        return Unpickler(io.BytesIO(archive.read(f"{root}/data.pkl"))).load()


def writeModel(directory, tensors, setting="", value=0):
    directory = Path(directory)
    directory.mkdir(parents=True, exist_ok=True)
    lines = DEMO_CONFIG.read_text().splitlines()
    lines = [f"  {setting}: {value}" if line.startswith(f"  {setting}:") else line for line in lines]
    (directory / "config.yaml").write_text("\n".join(lines))
    arrays = {name: np.array(array, np.float32, order="C") for name, array in tensors.items()}
    writeCheckpoint(directory / "checkpoint.ckpt", arrays)
    return directory


def padColumns(tensors, name, count, value=0):
    tensors[name] = np.pad(tensors[name], [(0, 0), (0, count)], constant_values=value)


def addHiddenUnits(directory, weights, biases, outputWeights):
    """The units are added to one feed-forward layer. The others are padded with zeros."""
    tensors, count = readDemoTensors(), len(biases)
    for name in list(tensors):
        isChanged = name.startswith(LAYER)
        if name.endswith("ffn.ff.0.weight"):
            tensors[name] = np.vstack([tensors[name], isChanged * weights])
        elif name.endswith("ffn.ff.0.bias"):
            tensors[name] = np.hstack([tensors[name], isChanged * biases])
        elif name.endswith("ffn.ff.3.weight"):
            tensors[name] = np.hstack([tensors[name], isChanged * outputWeights])
    return writeModel(directory, tensors, "dim_hidden", HIDDEN_WIDTH + count)


def writeFeedForwardCancellation(directory, magnitude=1000):
    """Pairs of hidden units in the linear range of GELU, one 1.37 times the other, whose outputs cancel."""
    weights, outputWeights = 0.1 * uniform("weights", (8, WIDTH)), uniform("outputs", (WIDTH, 8))
    biases = np.full(8, magnitude)
    return addHiddenUnits(
        directory,
        np.vstack([weights, 1.37 * weights]),
        np.hstack([biases, 1.37 * biases]),
        np.hstack([outputWeights, -outputWeights / 1.37]),
    )


def writeOverflow(directory, magnitude=300_000):
    """Hidden units that exceed the range of float16, and have no effect on the output."""
    return addHiddenUnits(directory, np.zeros((16, WIDTH)), np.full(16, magnitude), np.zeros((WIDTH, 16)))


def writeRareOverflow(directory, gain=4000):
    """One such unit, which exceeds that range only for inputs that validation does not visit."""
    return addHiddenUnits(directory, gain * uniform("weights", (1, WIDTH)), np.zeros(1), np.zeros((WIDTH, 1)))


def writeAttentionCancellation(directory, magnitude=300):
    """A constant in every pair value, which the output's bias removes. `fast` rounds those on every CPU."""
    tensors = readDemoTensors()
    tensors["model_nn.x2d_proj.1.weight"] = np.pad(tensors["model_nn.x2d_proj.1.weight"], [(0, 1), (0, 0)])
    padColumns(tensors, "model_nn.rp_proj.relative_attention_bias.weight", 1, 1)
    firstColumn = WIDTH + 24 * HEAD_COUNT  # After the scalar values and the points
    for name in list(tensors):
        if name.endswith("pair_bias.weight"):
            padColumns(tensors, name, 1)
        elif name.endswith("pair_value.weight"):
            padColumns(tensors, name, 1, magnitude)
            output = name.replace("pair_value.weight", "fc_out")
            columns = tensors[f"{output}.weight"][:, firstColumn : firstColumn + WIDTH]
            tensors[f"{output}.bias"] = tensors[f"{output}.bias"] - magnitude * columns.sum(axis=1, dtype=float)
    return writeModel(directory, tensors, "dim_pair", PAIR_WIDTH + 1)


if __name__ == "__main__":
    writeOverflow(Path(sys.argv[1], "overflow"))
    writeRareOverflow(Path(sys.argv[1], "rare-overflow"))
    writeFeedForwardCancellation(Path(sys.argv[1], "cancellation"))
