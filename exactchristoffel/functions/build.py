"""The two entry points: the Christoffel polynomial, and the rational Christoffel function."""

from ..errors import context
from ..measures.markov.tree import measure_tree
from ..measures.measure import Measure, source_of
from ..reading.flags import read_flag
from ..reading.types import BasisLike, Degree, GraphLike, NameList
from .basis import Basis
from .function import ChristoffelFunction
from .polynomial import ChristoffelPolynomial
from .rational import RationalFunction
from .variant import Variant


def christoffel(
    measure: Measure, n: Degree | None = None, basis: BasisLike | None = None, *, normalized: bool = True
) -> ChristoffelFunction:
    """Return the Christoffel polynomial [x]' M⁻¹ [x], the reciprocal of the Christoffel function.

    Args:
        measure: The measure whose moment matrix is M.
        n: The degree, or a degree for each variable. Leave it out if `basis` lists the monomials.
        basis: "total" for Λ_n of (1), "coordinatewise" for Λ_⊗n of (17), or any set of exponents that is closed
            downwards. By default a single degree is a total degree.
        normalized: Whether the measure is scaled to mass 1. If not, the polynomial is divided by the mass.

    >>> import exactchristoffel as ec
    >>> hourglass = ec.measure("x y", support="abs(x) <= abs(y) <= 1")
    >>> ec.christoffel(hourglass, 1, basis="coordinatewise").as_expr()
    9*x**2*y**2 + 6*x**2 + 2*y**2 + 1
    """
    source = source_of(measure)
    polynomial = ChristoffelPolynomial(source, source.variables, Basis.read(n, basis, source.variables))
    variant = Variant(measure, polynomial, normalized=read_flag(normalized, "normalized"))
    return ChristoffelFunction(variant.checked())


def rational_christoffel(
    measure: Measure,
    n: Degree | None = None,
    basis: BasisLike | None = "coordinatewise",
    graph: GraphLike | None = None,
    *,
    order: NameList | None = None,
    assume_markov: bool = False,
) -> ChristoffelFunction:
    """Return the product of the cliques' Christoffel polynomials over that of the separators'.

    Args:
        measure: The measure whose marginals give the polynomials.
        n: The degree, or a degree for each variable. Leave it out if `basis` lists the monomials.
        basis: "coordinatewise" for Γ_n of (19), "total" for Ψ_n of (22), or any set of exponents that is closed
            downwards.
        graph: A networkx graph, groups of variables that interact, or "chow-liu". By default the graph is read
            off the measure.
        order: An elimination order of the variables, by which the graph is made chordal.
        assume_markov: Whether to take your graph on trust. Otherwise it is checked against the measure.

    >>> import exactchristoffel as ec
    >>> ordered = ec.measure("x y z", support="0 <= x <= y <= z <= 1")
    >>> Gamma = ec.rational_christoffel(ordered, 2)
    >>> Gamma.tree.cliques, Gamma(("1/4", "1/2", "3/4"))
    (((x, y), (y, z)), 5501869960335/647212500992)
    """
    source = source_of(measure)
    space = Basis.read(n, basis, source.variables)
    tree, assumed = measure_tree(
        measure, graph, order, assume_markov=read_flag(assume_markov, "assume_markov")
    )
    hint = ""
    if graph is None and not source.knows_graph and len(tree.cliques[0]) > 3:
        hint = '. No graph can be read off samples or moments: pass a graph, or graph="chow-liu"'
    with context(after=hint):
        definition = RationalFunction.of(source, tree, space, assumed=assumed)
        return ChristoffelFunction(Variant(measure, definition).checked())
