"""The density estimate beside the density."""

from itertools import product as choices

import numpy as np
import sympy
from flint import arb

from ..algebra.enclosure import enclosure
from ..algebra.numbers import to_sympy
from ..algebra.precision import working_precision
from ..errors import ChristoffelError
from ..functions.function import ChristoffelFunction, variant_of
from ..measures.formulas import NoDensityError
from ..measures.views import density_formula
from .canvas import WIDE, Axes, Colour, axes, check_style, colour_bar
from .view import View


def _formula(view: View) -> sympy.Expr | None:
    try:
        formula = density_formula(view.source, view.source.variables)
    except NoDensityError:
        return None
    mass = 1 if variant_of(view.function).normalized else view.source.mass()
    return mass * formula.xreplace({sympy.Symbol(name): to_sympy(x) for name, x in view.fixed.items()})


def _on_grid(formula: sympy.Expr, view: View, resolution: object) -> np.ndarray:
    with working_precision(128):
        evaluate = enclosure(formula)
        # The density has no value on a boundary, where many points of a grid would lie but for this small shift.
        lines = [
            [arb(x) + arb(line[1] - line[0]) / (10**9 * arb.pi() ** i) for x in line]
            for i, line in enumerate(view.lines(resolution))
        ]
        values = [float(evaluate(dict(zip(view.names, point)))) for point in choices(*lines)]
    return np.reshape(values, list(map(len, lines))).T


def density(
    function: ChristoffelFunction,
    epsilon: object = None,
    ax: Axes = None,
    *,
    variables: object = None,
    at: object = None,
    window: object = None,
    resolution: object = None,
    label: str | None = None,
    color: Colour | None = None,
) -> Axes:
    """The density estimate of Corollary 4.11 beside the density, in one or two variables.

    `epsilon` is by default the function's own. In two variables the panels are the `child_axes`.

    >>> import exactchristoffel as ec
    >>> [line.get_label() for line in ec.plot.density(ec.christoffel(ec.jacobi("x", 2, 1), 20), "1/4").lines]
    ['density', 'estimate, $n$ = 20']
    """
    check_style(label, color)
    if isinstance(function, ChristoffelFunction):
        if epsilon is None and not variant_of(function).side:
            raise ChristoffelError("a density estimate needs epsilon, the side of the box")
        function = function.density_estimate(epsilon)
    view = View(function, (1, 2), variables, at, window)
    count = (601 if len(view.names) == 1 else 121) if resolution is None else resolution
    panels = {"estimate": view.values(count, log=False)}
    top, cut = np.nanmax(panels["estimate"]), False
    if (formula := _formula(view)) is not None:
        panels = {"density": (true := _on_grid(formula, view, count)), **panels}
        # A density with a pole, such as Chebyshev's, must not flatten the rest.
        cut = bool(true.any()) and any(
            power.exp.is_negative and power.free_symbols for power in formula.atoms(sympy.Pow)
        )
        top = max(top, 2 * np.nanpercentile(true[true > 0], 90) if cut else np.nanmax(true))
    top = top or 1
    if len(view.names) == 1:
        ax = axes(ax)
        top = max(1.25 * top, ax.get_ylim()[1] * ax.has_data())
        if "density" in panels:
            ax.plot(*view.places(count), panels["density"], "k--", label="density")
        name = f"estimate, $n$ = {function.n}" if label is None else label
        ax.plot(*view.places(count), panels["estimate"], label=name, color=color)
        ax.set(ylabel="density", ylim=(0, top))
        return view.frame(ax, view.title("density estimate"))
    from matplotlib.colors import LinearSegmentedColormap

    shades = "Blues" if color is None else LinearSegmentedColormap.from_list("density", ["white", color])
    ax = axes(ax, WIDE)
    ax.set_axis_off()
    ax.set_title(view.title("density estimate"))
    for i, (name, values) in enumerate(panels.items()):
        panel = ax.inset_axes((0.06 + i * 0.96 / len(panels), 0.1, 0.96 / len(panels) - 0.1, 0.72))
        mesh = panel.pcolormesh(*view.places(count), values, vmin=0, vmax=top, cmap=shades, rasterized=True)
        view.frame(panel, label if name == "estimate" and label is not None else name)
    colour_bar(panel, mesh, label="density", extend="max" if cut else "neither")
    return ax
