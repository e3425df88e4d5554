"""AlphaFold2's parameters, with their real names and shapes, and alignments, from a formula. It needs NumPy alone."""

import numpy as np
from seeded import sequence, uniform

SCOPE = "alphafold/alphafold_iteration/evoformer/"
# Columns and rows. The first has offsets past the clip of 32, and the last overflows both stacks.
CASES = {"one-row": (37, 1), "shallow": (7, 9), "deep": (19, 5700)}
# The recorded answers keep every fourth channel of the pair representation.
PAIR_CHANNELS = slice(1, None, 4)


def blockShapes(width, isExtra):
    result = {}

    def linear(name, inputs, outputs):
        result.update({f"{name}//weights": (inputs, outputs), f"{name}//bias": (outputs,)})

    def norm(name, size):
        result.update({f"{name}//scale": (size,), f"{name}//offset": (size,)})

    def attention(name, size, heads, shared=False):
        norm(f"{name}/query_norm", size)
        byHead = (heads, size // heads)
        keys = (size, *byHead[shared:])
        arrays = {"query_w": (size, *byHead), "key_w": keys, "value_w": keys, "gating_w": (size, *byHead)}
        arrays |= {"gating_b": byHead, "output_w": (*byHead, size), "output_b": (size,)}
        result.update({f"{name}/attention//{array}": shape for array, shape in arrays.items()})

    attention("msa_row_attention_with_pair_bias", width, 8)
    norm("msa_row_attention_with_pair_bias/feat_2d_norm", 128)
    result["msa_row_attention_with_pair_bias//feat_2d_weights"] = (128, 8)
    attention("msa_column_global_attention" if isExtra else "msa_column_attention", width, 8, isExtra)
    for name, size in (("msa_transition", width), ("pair_transition", 128)):
        norm(f"{name}/input_layer_norm", size)
        linear(f"{name}/transition1", size, 4 * size)
        linear(f"{name}/transition2", 4 * size, size)
    norm("outer_product_mean/layer_norm_input", width)
    for side in ("left", "right"):
        linear(f"outer_product_mean/{side}_projection", width, 32)
    result.update({"outer_product_mean//output_w": (32, 32, 128), "outer_product_mean//output_b": (128,)})
    for name in ("triangle_multiplication_outgoing", "triangle_multiplication_incoming"):
        norm(f"{name}/layer_norm_input", 128)
        norm(f"{name}/center_layer_norm", 128)
        for part in (
            "left_projection",
            "right_projection",
            "left_gate",
            "right_gate",
            "output_projection",
            "gating_linear",
        ):
            linear(f"{name}/{part}", 128, 128)
    for name in ("triangle_attention_starting_node", "triangle_attention_ending_node"):
        attention(name, 128, 4)
        result[f"{name}//feat_2d_weights"] = (128, 4)
    return result


def shapes():
    """Each array's name, with the number of its blocks as a tuple, and its shape in one."""
    layers = {
        "preprocess_1d": (22, 256),
        "preprocess_msa": (49, 256),
        "left_single": (22, 128),
        "right_single": (22, 128),
    }
    layers |= {"prev_pos_linear": (15, 128), "pair_activiations": (65, 128), "extra_msa_activations": (25, 64)}
    for name, shape in (layers | {"single_activations": (256, 384)}).items():
        yield f"{SCOPE}{name}//weights", (), shape
        yield f"{SCOPE}{name}//bias", (), shape[1:]
    for name, size in (("prev_msa_first_row_norm", 256), ("prev_pair_norm", 128)):
        for part in ("scale", "offset"):
            yield f"{SCOPE}{name}//{part}", (), (size,)
    for stack, blocks, width in (("extra_msa_stack", 4, 64), ("evoformer_iteration", 48, 256)):
        for name, shape in blockShapes(width, blocks == 4).items():
            yield f"{SCOPE}{stack}/{name}", (blocks,), shape


def parameter(name, blocks, shape):
    """Scaled so that each term bears on the result."""
    u = uniform(name, blocks + shape)
    if name.endswith("scale"):
        return 1 + 0.2 * u
    if name.endswith("extra_msa_stack/outer_product_mean//output_b"):
        return 5e-4 * u  # With no extra rows it is divided by 0.001.
    if name.endswith(("bias", "offset", "_b")):
        return 0.2 * u
    if not blocks and "single_activations" not in name:
        return u  # Its input is one-hot.
    # Small updates, so that the 52 blocks do not wash out their input.
    gain = 0.3 if name.endswith(("output_w", "transition2//weights", "output_projection//weights")) else 1
    return np.float32(gain * np.sqrt(3 / (np.prod(shape[:-1]) if name.endswith("output_w") else shape[0]))) * u


def writeParameters(path):
    np.savez(path, **{name: parameter(name, blocks, shape) for name, blocks, shape in shapes()})
    return path


def alignment(length, depth):
    """A3M text with substitutions, rare letters, gaps and insertions."""
    query, letters = sequence(length), "ACDEFGHIKLMNPQRSTVWYBJOUXZ------"
    lines = [">query", query]
    for index, row in enumerate((uniform("alignment", (depth - 1, length, 3)) + 1) / 2):
        cells = (
            "a" * max(0, int(60 * insertion) - 55) + (letters[int(32 * letter)] if change < 0.5 else original)
            for original, (change, letter, insertion) in zip(query, row, strict=True)
        )
        lines += [f">row{index + 1}", "".join(cells)]
    return "\n".join(lines) + "\n"
