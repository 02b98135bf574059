"""Exact Christoffel polynomials, and the rational Christoffel functions of Lasserre and Slot.

Equation numbers refer to arXiv:2409.15965, in the version of 24 September 2024.
"""

from . import plot, verify
from .errors import ChristoffelError, LimitError, SingularMatrixError
from .formats.export import export
from .formats.model import read_model
from .formats.saving import load, save
from .functions.build import christoffel, rational_christoffel
from .functions.function import ChristoffelFunction
from .functions.matrix import MomentMatrix, moment_matrix
from .functions.sublevel import SublevelSet
from .graphs.reading import junction_tree
from .measures import kinds as _kinds
from .measures.kinds import *
from .measures.measure import Measure
from .parallel import jobs
from .settings import limits

__version__ = "0.1.0"

__all__ = [
    "ChristoffelError",
    "ChristoffelFunction",
    "LimitError",
    "Measure",
    "MomentMatrix",
    "SingularMatrixError",
    "SublevelSet",
    "christoffel",
    "export",
    "jobs",
    "junction_tree",
    "limits",
    "load",
    "moment_matrix",
    "plot",
    "rational_christoffel",
    "read_model",
    "save",
    "verify",
]
__all__ += _kinds.__all__
