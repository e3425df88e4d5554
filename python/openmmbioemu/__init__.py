"""Protein ensembles from BioEmu, inside OpenMM."""

import openmmbioemu.compatibility  # noqa: F401  It imports OpenMM, which has to come before the plugin's library.
import openmmbioemu.native as native

from .alignment import Alignment
from .alphafold import fetchParameters
from .analyzer import EnsembleAnalyzer
from .colabfold import fetchAlignment
from .comparison import EnsembleComparison
from .coverage import Coverage
from .curation.pipeline import curate
from .curation.split import split
from .embedding import Embedding
from .encoder import SequenceEncoder
from .ensemble import Ensemble, concatenateEnsembles
from .generator import Generator
from .models import fetchModel
from .outcome import CollapseException, ShortfallException
from .reporter import CoverageReporter
from .seeding.seed import Seed, SeedFailure
from .seeding.seeder import Seeder
from .training.trainer import Trainer

__version__: str = native.getVersion()
__all__ = [
    "Alignment",
    "CollapseException",
    "Coverage",
    "CoverageReporter",
    "Embedding",
    "Ensemble",
    "EnsembleAnalyzer",
    "EnsembleComparison",
    "Generator",
    "Seed",
    "SeedFailure",
    "Seeder",
    "SequenceEncoder",
    "ShortfallException",
    "Trainer",
    "concatenateEnsembles",
    "curate",
    "fetchAlignment",
    "fetchModel",
    "fetchParameters",
    "split",
]
