"""Checks on the values that users pass, before they reach C++."""

import math
import operator
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from openmm import OpenMMException, Platform, unit

import openmmbioemu.native as native

Array = NDArray[Any]
MOST_THREADS = 4096


def toNanometers(value: Any) -> Array:
    """A bare number is already in nm. A Quantity of another dimension is a TypeError."""
    if isinstance(value, list | tuple) and any(unit.is_quantity(item) for item in value):
        return np.array([toNanometers(item) for item in value])
    return np.asarray(value.value_in_unit(unit.nanometer) if unit.is_quantity(value) else value)


class DimensionError(TypeError, OpenMMException):
    """A Quantity of the wrong kind."""


def toNumber(value: Any, wanted: unit.Unit, what: str) -> float:
    """A bare number is already in the wanted unit."""
    if unit.is_quantity(value) and not value.unit.is_compatible(wanted):
        kind = "a plain number" if wanted is unit.dimensionless else f"in a unit like {wanted}"
        raise DimensionError(f"{what} must be {kind}, not in {value.unit}.")
    number = float(value.value_in_unit(wanted) if unit.is_quantity(value) else value)
    if math.isnan(number):
        raise OpenMMException(f"{what} is NaN.")
    return number


def toInteger(value: Any, what: str, least: int = -(2**31), most: int = 2**31 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be a whole number, not {value!r}.") from None
    if not least <= number <= most:
        raise OpenMMException(f"{what} must be from {max(least, 0)} to {most}, not {number}.")
    return number


def toThreads(threads: int | None) -> int:
    """None is the cores that the job may use."""
    return (
        native.getDefaultThreads() if threads is None else toInteger(threads, "The number of threads", 1, MOST_THREADS)
    )


def toSeed(seed: int | None) -> int | None:
    return None if seed is None else toInteger(seed, "The seed", 0, 2**64 - 1)


def toPlatform(platform: Platform | str | None, properties: Mapping[str, Any] | None) -> tuple[str, dict[str, str]]:
    """The platform's name, or "" for the fastest, and the properties as text."""
    name = platform.getName() if isinstance(platform, Platform) else platform or ""
    return name, {key: str(value) for key, value in (properties or {}).items()}
