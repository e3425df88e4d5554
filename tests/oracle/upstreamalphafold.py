"""Drives the AlphaFold2 inside the `bioemu` package. It runs in the oracle's own environment."""

from pathlib import Path
from unittest import mock

import _vendor  # noqa: F401  It puts `alphafold` on the path.
import jax
import numpy as np
from alphafold.model import config, features, model, utils
from bioemu.colabfold_inline import model_runner
from bioemu.colabfold_inline.features import build_monomer_feature


def createConfig(maskFraction=0.15, fuse=True):
    settings = config.model_config("model_3")
    settings.data.common.num_recycle = settings.model.num_recycle = 0
    settings.data.eval.masked_msa_replace_fraction = maskFraction
    settings.model.global_config.bfloat16 = False
    for head in settings.model.heads.values():
        head.weight = 0.0
    block = settings.model.embeddings_and_evoformer.evoformer
    block.triangle_multiplication_incoming.fuse_projection_weights = fuse
    block.triangle_multiplication_outgoing.fuse_projection_weights = fuse
    return settings


def computeFeatures(a3m, maskFraction, seed=0, keepOrder=False):
    """Upstream's features, padded to 512 and 5,120 rows."""
    raw = build_monomer_feature(a3m.split()[1], a3m)
    shuffle = (lambda rows: rows) if keepOrder else features.tf.random_shuffle
    with mock.patch.object(features.tf, "random_shuffle", shuffle):
        return features.np_example_to_features(raw, createConfig(maskFraction), seed)


def withNothingRecycled(batch):
    length = batch["aatype"].shape[1]
    shapes = {"prev_msa_first_row": (length, 256), "prev_pair": (length, length, 128), "prev_pos": (length, 37, 3)}
    return batch | {"prev": {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}}


def getParameterShapes(batch):
    """The names and shapes of DeepMind's file, in which the triangles' projections are not fused."""
    tree = jax.eval_shape(model.RunModel(createConfig(fuse=False)).init, jax.random.key(0), withNothingRecycled(batch))
    return {f"{scope}//{name}": array.shape for scope, arrays in tree.items() for name, array in arrays.items()}


def runNetwork(parameters, batch):
    """In float32, and padded to a multiple of 16 residues as upstream pads."""
    runner = model.RunModel(createConfig(), utils.flat_params_to_haiku(np.load(parameters)))
    length = batch["aatype"].shape[1]
    padded = model_runner._pad_input(dict(batch), runner, -(-length // 16) * 16)
    result = runner.apply(runner.params, jax.random.key(0), withNothingRecycled(padded))["representations_evo"]
    return np.array(result["single"][:length]), np.array(result["pair"][:length, :length])


def embed(a3m, cache):
    """Upstream's own step, with the parameters in cache/params."""
    Path(cache, "params/download_finished.txt").touch()
    text = Path(a3m).read_text()
    return model_runner.get_embeddings(text.splitlines()[1], text, data_dir=cache)
