"""The two entry points: the Christoffel polynomial, and the rational Christoffel function."""

from ..errors import context
from ..measures.markov.tree import measure_tree
from ..measures.measure import Measure, source_of
from ..reading.flags import read_flag
from .basis import Basis
from .function import ChristoffelFunction
from .polynomial import ChristoffelPolynomial
from .rational import RationalFunction
from .variant import Variant


def christoffel(
    measure: Measure, n: object = None, basis: object = None, *, normalized: bool = True
) -> ChristoffelFunction:
    """The Christoffel polynomial [x]' M^-1 [x], the reciprocal of the Christoffel function.

    By default, or with `basis="total"`, it is Λ_n of equation (1), and with "coordinatewise" Λ_⊗n of equation (17).
    `n` may also give a degree for each variable, or `basis` be any set of exponents closed downwards.
    With `normalized=False` it belongs to the measure with its own mass, by which it is then divided.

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
    n: object = None,
    basis: object = "coordinatewise",
    graph: object = None,
    *,
    order: object = None,
    assume_markov: bool = False,
) -> ChristoffelFunction:
    """The cliques' Christoffel polynomials over the separators': Γ_n of (19), or with `basis="total"` Ψ_n of (22).

    The graph is read off the measure. One that you give, from networkx or as groups of variables, is
    checked against it unless `assume_markov` is set. `order` is an elimination order for its completion.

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
    hint = '. No graph can be read off samples or moments: pass a graph, or graph="chow-liu"'
    with context(after=hint if graph is None and not source.knows_graph and len(tree.cliques[0]) > 3 else ""):
        definition = RationalFunction.of(source, tree, space, assumed=assumed)
        return ChristoffelFunction(Variant(measure, definition).checked())
