"""The kinds of random measure whose shape holds parameters, or is curved in a way that leaves its moments rational."""

from fractions import Fraction
from math import prod

from tests.support import laws
from tests.support.drawing import Drawn, declared
from tests.support.laws import HALF


def _typed(names, support, density="1", number=None, between=""):
    """`between` is the range to state if the number is a parameter, such as "0 < {} < 1"."""
    numbers = [] if number is None else [number]
    if numbers and number.text.isalpha():
        support = [*support, between.format(number.text)]
    return f"ec.measure({names}, {support!r}, {density!r}, {declared(*numbers)})"


def _squares(names):
    return " + ".join(f"{name}^2" for name in names)


def _even(names, integral):
    """A measure that is symmetric in each variable."""
    return laws.Law(names, lambda e: Fraction(0) if any(power % 2 for power in e) else integral(e))


def _times_box(names, law, support):
    """Return the law and the conditions of a set in some variables, times [0, 1] in each other one."""
    others = [name for name in names if name not in law.variables]
    whole = laws.product(law, laws.cell(dict.fromkeys(others, (0, 1))))
    return laws.marginal(whole, names), [*support, *(f"0 <= {name} <= 1" for name in others)]


def band(draw, names):
    """Each variable lies within h of one hub, in the unit cube."""
    hub, *others = draw.shuffled(names)
    h = draw.number("1/4 1/3 1/10")
    below, above = f"{hub} - {h}", f"{hub} + {h}"
    strips = [((0, h), (0, above)), ((h, 1 - h), (below, above)), ((1 - h, 1), (below, 1))]
    law = laws.total([laws.cell({hub: own} | dict.fromkeys(others, rest)) for own, rest in strips])
    support = [f"0 <= {name} <= 1" for name in names] + [
        f"abs({name} - {hub}) <= {h.text}" for name in others
    ]
    code = _typed(names, support, "1", h, "0 < {} < 1/2")
    return Drawn(code, laws.marginal(law, names), [(hub, name) for name in others])


def gap(draw, names):
    """Two intervals with a gap between them, times a box."""
    x, a = draw.choice(names), draw.number("1/2 1/3")
    sides = laws.total([laws.cell({x: (-1, -a)}), laws.cell({x: (a, 1)})])
    law, support = _times_box(names, sides, [f"{a.text} <= abs({x}) <= 1"])
    return Drawn(_typed(names, support, "1", a, "0 < {} < 1"), law, [])


def trapezium(draw, names):
    """A limit whose slope may be a parameter, times a box."""
    x, y = draw.sample(names, 2)
    a = draw.number("1/2 2 -1/3")
    flat = laws.cell({x: (0, 1), y: (0, f"1 + ({a})*{x}")})
    law, support = _times_box(names, flat, [f"0 <= {x} <= 1", f"0 <= {y} <= 1 + {a.text}*{x}"])
    return Drawn(_typed(names, support, "1", a, "{} > -1"), law, [(x, y)])


def annulus(draw, names):
    """A shell in some of the variables, times a box."""
    round_names = draw.sample(names, draw.randint(2, len(names)))
    a = draw.number("1/2 2/3")
    shell = laws.total([laws.solid_ball(round_names, 1), laws.solid_ball(round_names, a)], [1, -1])
    law, support = _times_box(names, shell, [f"{a.text}^2 <= {_squares(round_names)} <= 1"])
    return Drawn(_typed(names, support, "1", a, "0 < {} < 1"), law, [round_names])


def cone(draw, names):
    """Its section at the height t is a ball of radius c t."""
    t, *others = draw.shuffled(names)
    c, low = draw.fraction("1 2 1/2"), draw.fraction("0 0 1/2")
    section, heights = laws.solid_ball(others, c), laws.cell({t: (low, 1)})
    law = laws.Law(
        [t, *others], lambda e: section.integral(e[1:]) * heights.integral((sum(e) + len(others),))
    )
    support = [f"{_squares(others)} <= {c**2}*{t}^2", f"{low} <= {t} <= 1"]
    return Drawn(_typed(names, support), laws.marginal(law, names), [names])


def cusp(draw, names):
    """|y| <= x^(p/2) for one x and each other y. Integrating over y gives 2 x^(p (k + 1)/2) / (k + 1)."""
    x, *others = draw.shuffled(names)
    p = draw.choice([3, 3, 1, 5])
    law = laws.Law(
        [x, *others],
        lambda e: (
            prod(Fraction(1 + (-1) ** k, k + 1) for k in e[1:])
            / (e[0] + 1 + p * HALF * (sum(e[1:]) + len(others)))
        ),
    )
    support = [*(f"{name}^2 <= {x}^{p}" for name in others), f"{x} <= 1"]
    return Drawn(_typed(names, support), laws.marginal(law, names), [(x, name) for name in others])


def cylinders(draw, names):
    """x^2 + y^2 <= 1 for one y and each other x. The integrals over these x leave a beta integral in y^2."""
    hub, *others = draw.shuffled(names)
    beta = laws.dirichlet(["y^2", "1 - y^2"], [-HALF, HALF * len(others)])
    law = _even(
        [hub, *others], lambda e: beta.integral((e[0] // 2, sum(e[1:]) // 2)) / prod(k + 1 for k in e[1:])
    )
    support = [f"{name}^2 + {hub}^2 <= 1" for name in others]
    return Drawn(_typed(names, support), laws.marginal(law, names), [(hub, name) for name in others])


def abs_on_a_ball(draw, names):
    """The density is a product of some |x|, so the squares of the variables have a Dirichlet distribution."""
    chosen = draw.sample(names, draw.randint(1, 2))
    squares = laws.dirichlet(names, [*(0 if name in chosen else -HALF for name in names), 0])
    law = _even(names, lambda e: squares.integral(tuple(power // 2 for power in e)))
    density = "*".join(f"abs({name})" for name in chosen)
    return Drawn(_typed(names, [f"{_squares(names)} <= 1"], density), law, [names])


def two_balls(draw, names):
    """A second ball beside the first, or as a hole in it."""
    x, *others = draw.shuffled(names)
    is_hole = draw.chance(0.5)
    centre = draw.fraction("1/2 -1 1/3" if is_hole else "3 -4")
    balls = [laws.solid_ball(names, 2), laws.moved(laws.solid_ball(names, 1), x, 1, centre)]
    small = f"({x} - ({centre}))^2 + {_squares(others)} <= 1"
    support = f"{_squares(names)} <= 4 {'and not' if is_hole else 'or'} {small}"
    return Drawn(_typed(names, [support]), laws.total(balls, [1, -1 if is_hole else 1]), [names])


def hexagon(draw, names):
    """A regular hexagon times a box. With y = sqrt(3) w, its corners in x and w are rational."""
    x, y, *others = names
    quarter = laws.cell({"w": (0, HALF), x: (0, "1 - w")})
    flat = _even([x, y], lambda e: quarter.integral(e[::-1]) * 3 ** (e[1] // 2))
    upper = [(1, 0), ("1/2", "sqrt(3)/2"), ("-1/2", "sqrt(3)/2")]
    lower = [(-1, 0), ("-1/2", "-sqrt(3)/2"), ("1/2", "-sqrt(3)/2")]
    vertices = (upper + lower)[:: draw.choice([1, -1])]
    code = f"ec.product(ec.polygon({[x, y]}, {vertices}), ec.legendre({others}, (0, 1)))"
    return Drawn(code, _times_box(names, flat, [])[0], [(x, y)])


def free_vertex(draw, names):
    """A triangle whose apex may have a parameter as its height, times a box."""
    x, y, *others = names
    height = draw.number("1 2 1/2")
    flat = laws.cell({x: (0, 1), y: (0, f"{height}*{x}")})
    triangle = f"ec.polygon({[x, y]}, {[(0, 0), (1, 0), (1, height.text)]}, {declared(height)})"
    code = f"ec.product({triangle}, ec.legendre({others}, (0, 1)))"
    return Drawn(code, _times_box(names, flat, [])[0], [(x, y)])
