"""How a sampling run can end without the samples that were asked for."""

from typing import Any

from openmm import OpenMMException

from .ensemble import Ensemble
from .progress import logger


class ShortfallException(OpenMMException):
    """Too few attempts passed the filter. `ensemble` holds those that did."""

    def __init__(self, message: str, ensemble: Ensemble) -> None:
        super().__init__(message)
        self.ensemble = ensemble

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.ensemble)


class CollapseException(ShortfallException):
    """The weight of the steered attempts lies with fewer than two ancestors, so `ensemble` is no fair sample."""


def conclude(run: Any, ensemble: Ensemble, count: int) -> Ensemble:
    if run.hasCollapsed():
        raise CollapseException(run.getSummary(), ensemble)
    if len(ensemble) < count:
        raise ShortfallException(run.getSummary(), ensemble)
    logger.info("%s", run.getSummary())
    return ensemble
