"""The Chow-Liu tree: the spanning tree of greatest Gaussian mutual information.

That is the tree of the greatest squared correlations. These are rational, so no float chooses an edge.
"""

from itertools import combinations_with_replacement
from math import comb

from flint import fmpq, fmpz_mat

from ..algebra.matrices import Rows
from ..algebra.names import Names
from ..algebra.polynomial import Poly
from ..errors import ChristoffelError
from ..settings import check_limit
from .samples import Samples
from .source import Source

_ENTRIES_PER_TERM = 10
_WHAT = "the table of correlations for the Chow-Liu tree"


def chow_liu(source: Source) -> list[Names]:
    """Return the edges of the tree, by Prim's algorithm. Ties go to the earlier pair of variables."""
    names = source.variables
    (mass, *sums), *rows = _second_moments(source)

    def covariance(i: int, j: int) -> fmpq:
        return fmpq(rows[i][j + 1] * mass - sums[i] * sums[j])

    variances = [covariance(i, i) for i in range(len(names))]
    for name, variance in zip(names, variances):
        if not variance:
            raise ChristoffelError(f"{name} is constant, so it has no correlations; leave it out")

    def link(i: int, j: int) -> tuple[fmpq, tuple[int, int]]:
        """Return a key by which the best edge is the least, and that holds the edge."""
        return -(covariance(i, j) ** 2) / (variances[i] * variances[j]), (min(i, j), max(i, j))

    best = {j: link(0, j) for j in range(1, len(names))}
    edges = []
    while best:
        joined = min(best, key=best.__getitem__)
        edges.append(best.pop(joined)[1])
        best = {j: min(known, link(joined, j)) for j, known in best.items()}
    return [(names[i], names[j]) for i, j in sorted(edges)]


def _second_moments(source: Source) -> Rows:
    """Return the moment matrix of 1, x_1, ..., x_d, up to scalings, which change no correlation."""
    d = len(source.variables)
    check_limit("terms", comb(d, 2), _WHAT)
    if isinstance(source, Samples):
        weights = source.weights.integers
        columns = [source.columns[name].integers for name in source.variables]
        plain = fmpz_mat([[1] * len(weights), *map(list, columns)])
        weighted = fmpz_mat([list(weights), *(list(column * weights) for column in columns)])
        return (weighted * plain.transpose()).tolist()
    check_limit("terms", comb(d, 2) * d // _ENTRIES_PER_TERM, _WHAT)
    pairs = list(combinations_with_replacement(range(d + 1), 2))
    values = source.moments(source.variables, [tuple(map(pair.count, range(1, d + 1))) for pair in pairs])
    if any(Poly.of(value).degrees for value in values):
        raise ChristoffelError("the Chow-Liu tree needs values for the parameters")
    moments = {pair: Poly.of(value).constant for pair, value in zip(pairs, values)}
    return [[moments[min(i, j), max(i, j)] for j in range(d + 1)] for i in range(d + 1)]
