"""The bioemu package's YAML files of sampler settings."""

from pathlib import Path
from typing import Any

import yaml
from openmm import OpenMMException

from ..schema import composeFile, parseNumber

SAMPLERS = {"dpm_solver": "dpm", "heun_denoiser": "heun"}
NUMBERS = {"N": int, "noise": float, "max_t": float, "eps_t": float}


def readDenoiserConfig(path: Path) -> dict[str, Any]:
    """The sampler's name under "sampler", and those of NUMBERS that the file sets."""
    root = composeFile(path)
    settings: dict[str, Any] = {}
    for key, value in root.value if isinstance(root, yaml.MappingNode) else []:
        where = f"{key.value} on line {key.start_mark.line + 1} of {path}"
        if key.value in ("fk_potentials", "steering_config"):
            raise OpenMMException(f"{where} asks for steering, which here is --physical-potential or --forces.")
        if key.value not in ("_target_", "_partial_", *NUMBERS) or key.value in settings:
            raise OpenMMException(f"{where} is repeated, or is not one of _target_, {', '.join(NUMBERS)}.")
        try:
            text = str(value.value)
            settings[key.value] = parseNumber(text, NUMBERS[key.value]) if key.value in NUMBERS else text
        except ValueError:
            raise OpenMMException(f"{where} must be a {'whole ' if key.value == 'N' else ''}number.") from None
    target = settings.get("_target_", "").rpartition(".")[2]
    if target not in SAMPLERS:
        raise OpenMMException(f"The _target_ in {path} must be {' or '.join(SAMPLERS)}.")
    # The functions' own default, which upstream's files override.
    return {"sampler": SAMPLERS[target], "noise": 0.0} | settings
