"""Pictures of a function's values."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from flint import fmpq

from ..errors import ChristoffelError, context, shorten
from ..functions.basis import read_degrees
from ..functions.build import rational_christoffel
from ..functions.floats.certified import check_numeric, exact_float
from ..functions.function import ChristoffelFunction, variant_of
from ..functions.sublevel import SublevelSet, level_of
from ..measures.measure import Measure, source_of
from ..measures.views import atoms_of, support_of
from ..reading.arguments import read_point
from ..reading.containers import sequence
from ..reading.types import BasisLike, GraphLike, NameList, PointLike, Values
from ..settings import progress
from .canvas import Axes, Colour, assignment, axes, check_style, colour_bar, headline
from .view import View
from .windows import WindowLike, contains

_LOG_10 = math.log(10)
_BANDS = 14
_MOST_WIDENINGS = 12
_COARSE_RESOLUTION = 31


def curve(
    function: ChristoffelFunction,
    ax: Axes = None,
    *,
    variables: NameList | None = None,
    at: Values | None = None,
    window: WindowLike | None = None,
    log: bool = True,
    resolution: int = 801,
    label: str | None = None,
    color: Colour | None = None,
) -> Axes:
    """Draw a function (1) or (19) along one variable, over the support.

    Args:
        function: The function, with values for all its parameters.
        ax: The matplotlib Axes to draw on. By default they are new.
        variables: The variable that moves. By default it is the first that is not fixed.
        at: Values for variables that do not move. By default each is near its mean.
        window: One pair of ends for all that move, a pair for each, or a mapping for some.
        log: Whether to draw the decimal logarithm of the value.
        resolution: The number of values along the axis.
        label: The curve's name in the legend.
        color: The curve's colour.

    >>> import exactchristoffel as ec
    >>> ec.plot.curve(ec.christoffel(ec.legendre("x"), 8)).get_xlabel()
    '$x$'
    """
    check_style(label, color)
    view = View(function, (1,), variables, at, window)
    ax = axes(ax)
    values = view.values(resolution, log=log) / (_LOG_10 if log else 1)
    ax.plot(
        *view.places(resolution), values, label=f"${view.symbol}$" if label is None else label, color=color
    )
    ax.set_ylabel(r"$\log_{10}$ of the value" if log else "value")
    return view.frame(ax, view.title(f"${view.symbol}$"))


def _levels(logs: np.ndarray) -> np.ndarray:
    """Return the levels of the contours.

    They lie closer together near the least value, since the values outside the support dwarf those in it.
    """
    low, span = logs.min(), np.ptp(logs) or 1
    raw = low + span * np.linspace(0, 1, _BANDS + 1)[1:-1] ** (2 if span > 4 else 1)
    digits = max(0, -math.floor(math.log10(raw[0] - low)))
    scale = 10**digits
    return (
        np.unique([math.floor(low * scale), *np.round(raw * scale), math.ceil((low + span) * scale)]) / scale
    )


def contours(
    function: ChristoffelFunction,
    ax: Axes = None,
    *,
    variables: NameList | None = None,
    at: Values | None = None,
    window: WindowLike | None = None,
    resolution: int = 201,
    label: str | None = None,
    color: Colour | None = None,
) -> Axes:
    """Draw the decimal logarithm of a function (1) or (19) in two variables, with the support or the samples.

    Args:
        function: The function, with values for all its parameters.
        ax: The matplotlib Axes to draw on. By default they are new.
        variables: The two variables that move. By default they are the first that are not fixed.
        at: Values for variables that do not move. By default each is near its mean.
        window: One pair of ends for all that move, a pair for each, or a mapping for some.
        resolution: The number of values along each axis.
        label: The label of the colour bar.
        color: The colour of the support's outline and of the samples.

    >>> import exactchristoffel as ec
    >>> Gamma = ec.rational_christoffel(ec.legendre("x y z"), 2)
    >>> ec.plot.contours(Gamma, at={"y": 0}, resolution=41).get_ylabel()
    '$z$'
    """
    check_style(label, color)
    view = View(function, (2,), variables, at, window)
    ax = axes(ax)
    from matplotlib.colors import BoundaryNorm

    logs = view.values(resolution, log=True) / _LOG_10
    levels = _levels(logs)
    bands = ax.contourf(
        *view.places(resolution), logs, levels, norm=BoundaryNorm(levels, 256), cmap="viridis"
    )
    colour_bar(ax, bands, label=rf"$\log_{{10}} {view.symbol}$" if label is None else label, format="%g")
    return view.frame(ax, view.title(f"${view.symbol}$"), "white" if color is None else color)


def _widen_around_set(view: View, log_level: float) -> None:
    """Widen the window until a coarse grid finds none of the set on its border."""
    for _ in range(_MOST_WIDENINGS):
        inside = view.values(_COARSE_RESOLUTION, log=True) <= log_level
        if not any(np.take(inside, [0, -1], axis).any() for axis in range(inside.ndim)):
            return
        view.widen()


def sublevel_set(
    sublevel: SublevelSet,
    ax: Axes = None,
    *,
    variables: NameList | None = None,
    at: Values | None = None,
    window: WindowLike | None = None,
    resolution: int = 301,
    label: str | None = None,
    color: Colour | None = None,
) -> Axes:
    """Draw a sublevel set (remark (4) after equation (19)), with the support or the samples.

    Args:
        sublevel: The set, as `function.sublevel(level)` makes it.
        ax: The matplotlib Axes to draw on. By default they are new.
        variables: The one or two variables that move. By default they are the first that are not fixed.
        at: Values for variables that do not move. By default each is near its mean.
        window: One pair of ends for all that move, a pair for each, or a mapping for some.
        resolution: The number of values along each axis.
        label: The set's name in the legend.
        color: The set's colour.

    >>> import exactchristoffel as ec
    >>> S = ec.christoffel(ec.ball("x y"), 4).sublevel(50)
    >>> ec.plot.sublevel_set(S, resolution=41).get_aspect()
    1.0
    """
    if not isinstance(sublevel, SublevelSet):
        raise ChristoffelError(f"expected a set, as .sublevel(level) makes it, not {shorten(repr(sublevel))}")
    check_numeric(variant_of(sublevel.function), level_of(sublevel).unknowns)
    check_style(label, color)
    view = View(sublevel.function, (1, 2), variables, at, window)
    ax = axes(ax)
    if level_of(sublevel).sign() <= 0:
        raise ChristoffelError("the level must be positive: the set is empty")
    level = exact_float(level_of(sublevel), logarithm=True)
    # The set of a density estimate is unbounded.
    if not variant_of(sublevel.function).estimate:
        _widen_around_set(view, level)
    logs, places = view.values(resolution, log=True), view.places(resolution)
    colour = f"C{len(ax.patches)}" if color is None else color
    exact = level_of(sublevel)
    if exact.constants:
        name = f"${view.symbol}$ ≤ about {exact_float(exact, logarithm=False):.6g}"
    else:
        name = assignment(f"${view.symbol}$", exact({}), "≤")
    if len(places) == 1:
        ax.plot(*places, logs / _LOG_10, color=colour, linewidth=1)
        # The markers show a piece that holds a single point of the grid, as one around an atom may.
        within = logs <= level
        alone = within & ~np.pad(within, 1)[2:] & ~np.pad(within, 1)[:-2]
        heights = np.where(within, level / _LOG_10, np.nan)
        ax.plot(*places, heights, "s-", markevery=alone.tolist(), color=colour, alpha=0.45, linewidth=6)
        ax.set_ylabel(r"$\log_{10}$ of the value")
    else:
        ax.contourf(*places, logs, [min(logs.min(), level) - 1, level], colors=[colour], alpha=0.45)
    ax.fill([], [], color=colour, alpha=0.45, label=name if label is None else label)
    return view.frame(ax, view.title(name))


def _for_each(option: Any, count: int, name: str) -> list[Any]:
    """Return an option for each point, from a list of them or from one for all."""
    if not isinstance(option, list):
        return [option] * count
    if len(option) != count:
        raise ChristoffelError(f"{name} lists {len(option)} values for {count} points")
    return option


def _point_label(place: Mapping[str, fmpq], number: int, inside: bool | None) -> str:
    """Return a point's name in the legend. `inside` is None where the support is not known."""
    name = f"({', '.join(map(str, place.values()))})"
    if len(name) > 32:
        name = f"point {number}"
    if inside is None:
        return name
    return f"{name}, in the support" if inside else f"{name}, outside"


def growth(
    measure: Measure,
    points: Iterable[PointLike],
    degrees: Iterable[int] = range(1, 11),
    ax: Axes = None,
    *,
    basis: BasisLike = "coordinatewise",
    graph: GraphLike | None = None,
    order: NameList | None = None,
    assume_markov: bool = False,
    label: str | list[str] | None = None,
    color: Colour | list[Colour] | None = None,
) -> Axes:
    """Draw the decimal logarithm of Γ_n at some points against n, which shows the dichotomy of Theorem 4.7.

    Args:
        measure: The measure, with values for all its parameters.
        points: The points, each of which gets a line.
        degrees: The values of n.
        ax: The matplotlib Axes to draw on. By default they are new.
        basis: The basis, as `rational_christoffel` takes it.
        graph: A graph in place of the measure's own.
        order: The order of elimination for the chordal completion.
        assume_markov: Whether to use the graph without a check.
        label: A name in the legend, or a list with one for each point.
        color: A colour, or a list with one for each point.

    >>> import exactchristoffel as ec
    >>> [line.get_label() for line in ec.plot.growth(ec.legendre("x"), [0, 2]).lines]
    ['(0), in the support', '(2), outside']
    """
    names = source_of(measure).variables
    sorted_degrees = sorted(read_degrees(degrees))
    ax = axes(ax)
    with context("in the list of points: "):
        places = [read_point(point, names) for point in sequence(points, "it")]
    if not places:
        raise ChristoffelError("there are no points")
    styles = list(zip(_for_each(label, len(places), "label"), _for_each(color, len(places), "color")))
    for style in styles:
        check_style(*style)
    gammas = [
        rational_christoffel(measure, n, basis, graph, order=order, assume_markov=assume_markov)
        for n in sorted_degrees
    ]
    logs = np.array([gamma.log(places) for gamma in progress(gammas, "degrees")]) / _LOG_10
    support = support_of(source_of(measure), names)
    atoms = set(zip(*atoms_of(source_of(measure), names) or ()))
    for number, (place, column, (text, colour)) in enumerate(zip(places, logs.T, styles), 1):
        inside = contains(support, place) if support else None
        if tuple(place[name] for name in names) in atoms:
            inside = True
        if text is None:
            text = _point_label(place, number, inside)
        ax.plot(sorted_degrees, column, "s--" if inside is False else "o-", label=text, color=colour)
    ax.set(xlabel="$n$", ylabel=rf"$\log_{{10}} \{variant_of(gammas[0]).letter}_n$")
    ax.locator_params(axis="x", integer=True)
    headline(ax, "Growth in $n$")
    return ax
