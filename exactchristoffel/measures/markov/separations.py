"""Whether a measure is conditionally independent across the separations of a graph (section 2.2)."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ...algebra.names import Names
from ...errors import LimitError
from ...geometry.piecewise import Pieces
from ...graphs.separations import Separation
from ..source import Source
from .independence import differing_piece, two_sides

_MOST_VARIABLES = 12
_MOST_SEPARATIONS = 20_000


class Finding(NamedTuple):
    """Whether `first` and `second` are independent given `given`. None if that is not decided."""

    first: Names
    second: Names
    given: Names
    holds: bool | None
    density: Pieces | None = None
    """Of these variables, if it gave the answer."""


def _finding(source: Source, groups: Sequence[Names], separation: Separation, *, whole: bool) -> Finding:
    """The density is F g(side, given) h(rest, given), where F gathers the factors that cross the separation.

    It splits in two just if its marginal on `given` and the variables of F does, and that marginal is small.
    """
    side, given = separation
    crossing = [
        g for g in groups if not side.isdisjoint(g) and any(n not in side and n not in given for n in g)
    ]
    kept = set(source.variables) if whole else given.union(*crossing)
    first, second, middle = (
        tuple(name for name in source.variables if name in part)
        for part in (kept & side, kept - side - given, given)
    )
    if (crossing or whole) and len(kept) <= _MOST_VARIABLES:
        with suppress(LimitError):
            density = source.pieces(first + second + middle)
            if density and (sides := two_sides(density, first, second)):
                return Finding(first, second, middle, differing_piece(*sides) is None, density)
    return Finding(first, second, middle, None if crossing else True)


def findings(source: Source, separations: Iterable[Separation], *, whole: bool = False) -> Iterator[Finding]:
    """With `whole`, from the joint density alone wherever that can be had, and not from its factors."""
    groups = source.groups() if source.knows_graph else [source.variables]
    remaining = iter(separations)
    for separation in islice(remaining, _MOST_SEPARATIONS):
        yield _finding(source, groups, separation, whole=whole)
    if next(remaining, None):
        yield Finding((), (), (), None)
