"""Every check that applies to a measure."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import comb

from ..algebra.names import Names
from ..algebra.roots import Point
from ..errors import ChristoffelError
from ..functions.build import rational_christoffel
from ..functions.function import variant_of
from ..graphs.interactions import components
from ..graphs.junction_tree import JunctionTree, braces
from ..measures.measure import Measure, source_of
from ..reading.arguments import read_point
from ..reading.numbers import natural
from ..reading.types import Degree, GraphLike, NameList
from ..settings import progress
from .bounds import NotApplicableError, inside_bound, outside_bound
from .equivalence import definitions, reproducing_property, variational_problem
from .graphical import factorization, markov_property
from .identities import product_formula, product_identity
from .inequalities import degree_bounds, lower_bound, marginal_bound
from .verdict import Report, Verdict, combined

_MOST_ROWS_SURVEYED = 90
_MOST_ROWS_SURVEYED_WITH_PARAMETERS = 27


def _attempt(name: str, check: Callable[[], Verdict]) -> Verdict:
    try:
        return check()
    except NotApplicableError:
        raise
    except ChristoffelError as error:  # A limit, or moments that a table lacks.
        return Verdict(name, None, f"It cannot be checked: {error}.")


class _Survey:
    def __init__(self, measure: Measure, n: int, tree: JunctionTree[str]) -> None:
        self.measure, self.n, self.tree, self.variables = measure, n, tree, source_of(measure).variables
        self.most = _MOST_ROWS_SURVEYED_WITH_PARAMETERS if measure.parameters else _MOST_ROWS_SURVEYED
        self.small = (n + 1) ** len(self.variables) <= self.most

    def joint_or_cliques(
        self, name: str, check: Callable[[Measure, int], Verdict], *, small: bool
    ) -> Verdict:
        name = f"{name} at n = {self.n}"
        if small or len(self.tree.cliques) == 1:
            joint = _attempt(name, partial(check, self.measure, self.n))
            if joint.holds is not None or len(self.tree.cliques) == 1:
                return replace(joint, statement=name)
        parts = {
            braces(clique): _attempt(name, partial(check, self.measure.marginal(list(clique)), self.n))
            for clique in progress(self.tree.cliques, name)
        }
        method = (
            "The joint moment matrix is large or cannot be inverted, so this is for the marginal of each "
            f"clique. {next(iter(parts.values())).method}"
        )
        return combined(f"{name}, clique by clique", parts, method)

    def marginal_bounds(self, measure: Measure, n: int) -> Verdict:
        """For the largest marginals, from which the others follow by the same lemma."""
        names = source_of(measure).variables
        subsets = [tuple(other for other in names if other != name) for name in names if len(names) > 1] or [
            names
        ]
        parts = {braces(subset): marginal_bound(measure, n, list(subset)) for subset in subsets}
        return combined("", parts, f"For each D that lacks one variable: {next(iter(parts.values())).method}")

    def polynomials(self) -> Iterator[Verdict]:
        d = len(self.variables)
        yield self.joint_or_cliques("Definition 3.1", definitions, small=self.small)
        yield self.joint_or_cliques("The reproducing property", reproducing_property, small=self.small)
        yield self.joint_or_cliques("Problem (18)", variational_problem, small=self.small)
        yield self.joint_or_cliques("Remark 3.3", degree_bounds, small=comb(self.n * d + d, d) <= self.most)
        yield self.joint_or_cliques("Lemma 3.8", lower_bound, small=self.small)
        if d > 1:
            yield self.joint_or_cliques("Lemma 3.9", self.marginal_bounds, small=self.small)

    def bounds(self, point: Point) -> list[Verdict]:
        verdicts, reasons = [], []
        for name, check in (("Theorem 2.6", outside_bound), ("Theorem 2.7", inside_bound)):
            try:
                verdicts.append(_attempt(name, partial(check, self.measure, self.n, point)))
            except NotApplicableError as error:
                reasons.append(f"{name}: {error}.")
        return verdicts or [
            Verdict("Theorems 2.6 and 2.7", None, f"Neither applies here. {' '.join(reasons)}")
        ]

    def products(self, graph: GraphLike | None, order: NameList | None) -> Iterator[Verdict]:
        """Only where the measure is proved to be a product."""
        source = source_of(self.measure)
        groups: list[Names] = components(self.variables, source.groups()) if source.knows_graph else []
        if len(self.variables) > 1 and markov_property(self.measure, []):
            if self.small:
                yield product_formula(self.measure, self.n)
            yield product_identity(self.measure, self.n, graph, order=order)
        elif len(groups) > 1 and self.small:
            yield product_formula(self.measure, self.n, groups)


def all_statements(
    measure: Measure,
    n: Degree = 2,
    graph: GraphLike | None = None,
    *,
    order: NameList | None = None,
    point: object = None,
) -> Report:
    """The statements of sections 2 to 4 whose hypotheses the measure meets, with Theorem 2.6 or 2.7 at a `point`.

    >>> import exactchristoffel as ec
    >>> [verdict.status for verdict in ec.verify.all_statements(ec.ball("x y"), 1, graph=[])[:3]]
    ['refuted', 'refuted', 'proved']
    """
    degree = natural(n, "the degree n")
    tree = variant_of(
        rational_christoffel(measure, degree, graph=graph, order=order, assume_markov=True)
    ).tree
    place = None if point is None else read_point(point, source_of(measure).variables)
    survey, verdicts = _Survey(measure, degree, tree), []
    if graph is not None or len(tree.cliques) > 1:
        verdicts += [markov_property(measure, graph), factorization(measure, graph, order=order)]
    verdicts += [*survey.polynomials(), *survey.products(graph, order)]
    return Report([*verdicts, *(survey.bounds(place) if place else ())])
