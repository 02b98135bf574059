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
from .measures.classical import ball, chebyshev, dirichlet, jacobi, legendre
from .measures.density import measure
from .measures.empirical import empirical
from .measures.gaussian import gaussian
from .measures.measure import Measure
from .measures.operations import affine_image, mixture, product, reweighted
from .measures.shapes import convex_hull, histogram, polygon
from .measures.tables import from_moments
from .parallel import jobs
from .settings import limits

__all__ = [
    "ChristoffelError",
    "ChristoffelFunction",
    "LimitError",
    "Measure",
    "MomentMatrix",
    "SingularMatrixError",
    "SublevelSet",
    "affine_image",
    "ball",
    "chebyshev",
    "christoffel",
    "convex_hull",
    "dirichlet",
    "empirical",
    "export",
    "from_moments",
    "gaussian",
    "histogram",
    "jacobi",
    "jobs",
    "junction_tree",
    "legendre",
    "limits",
    "load",
    "measure",
    "mixture",
    "moment_matrix",
    "plot",
    "polygon",
    "product",
    "rational_christoffel",
    "read_model",
    "reweighted",
    "save",
    "verify",
]
