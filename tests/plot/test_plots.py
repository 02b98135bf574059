"""What is drawn is compared with exact values."""

import math
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

import exactchristoffel as ec
from exactchristoffel.cli import run
from tests.support.oracles import box, chain_density, numbered

HOURGLASS = ec.measure("x y", "abs(x) <= abs(y) <= 1")
SKEWED = ec.measure("x y z", [*box("x y z"), "x + 2*y <= 2"], "1 + y*z")


def outline(ax):
    return np.concatenate([path.vertices for path in ax.collections[-1].get_paths()])


def test_a_curve_is_right_where_floats_fail():
    ax, function = Figure().add_subplot(), ec.christoffel(ec.legendre("x", (0, 1)), 30)
    assert ec.plot.curve(function, ax, window=(0, 1), resolution=11, log=False) is ax
    assert ax.lines[0].get_ydata() == pytest.approx(
        [float(function(f"{k}/10")) for k in range(11)], rel=1e-15
    )


@pytest.mark.parametrize("names", ["x z", "z x"])
def test_a_slice_has_its_variables_on_the_right_axes(names):
    S = ec.rational_christoffel(SKEWED, 3).sublevel(60)
    ax = ec.plot.sublevel_set(S, variables=names, at={"y": "3/4"}, resolution=61)
    assert [ax.get_xlabel(), ax.get_ylabel()] == [f"${name}$" for name in names.split()]
    border = ax.collections[0].get_paths()[0].vertices
    points = [{**dict(zip(names.split(), vertex)), "y": 0.75} for vertex in border]
    assert S.function.evaluate(points) == pytest.approx(60, rel=0.05)
    assert dict(zip(names.split(), outline(ax).max(axis=0))) == pytest.approx({"x": 0.5, "z": 1}, abs=1e-3)


@pytest.mark.parametrize(
    ("measure", "gap"),
    [
        (HOURGLASS, lambda x, y: np.minimum(abs(abs(x) - abs(y)), abs(abs(y) - 1))),
        (
            ec.polygon("x y", [(0, 0), (4, 0), (4, 4), (2, 2), (0, 4)]),
            lambda x, y: np.min(np.abs([x, y, x - 4, abs(x - 2) + 2 - y]), axis=0),
        ),
        (ec.ball("x y z", 1).marginal("x y"), lambda x, y: np.hypot(x, y) - 1),
        (
            ec.affine_image(ec.ball("u v"), {"x": "2*u + 1000000", "y": "v"}),
            lambda x, y: np.hypot((x - 1e6) / 2, y) - 1,
        ),
        (ec.mixture([ec.ball("x y"), ec.legendre("x y", ("-1/2", "1/2"))]), lambda x, y: np.hypot(x, y) - 1),
    ],
)
def test_the_outline_is_the_boundary_of_the_support(measure, gap):
    ax = ec.plot.contours(ec.christoffel(measure, 2), resolution=21)
    assert np.abs(gap(*outline(ax).T)).max() < 0.02
    assert ax.get_xlim()[0] < outline(ax)[:, 0].min() < outline(ax)[:, 0].max() < ax.get_xlim()[1]
    assert ax.get_aspect() == 1


def test_the_colours_of_the_hourglass_at_20_span_its_exact_values():
    function = ec.christoffel(HOURGLASS, 20, "coordinatewise")
    bands = ec.plot.contours(function, window=(0, 1), resolution=2).collections[0]
    logs = [math.log10(function((x, y))) for x in (0, 1) for y in (0, 1)]
    assert (bands.zmin, bands.zmax) == pytest.approx((min(logs), max(logs)), rel=1e-14)


def test_a_slice_of_a_long_chain():
    names = numbered(40)
    gamma = ec.rational_christoffel(ec.measure(names, box(names), chain_density(names)), 2)
    ax = ec.plot.contours(gamma, variables="x7 x8", resolution=11)
    assert [*outline(ax).min(axis=0), *outline(ax).max(axis=0)] == pytest.approx([0, 0, 1, 1], abs=1e-3)


def test_samples_are_drawn_and_their_names_stay_text():
    rows = np.random.default_rng(0).normal(size=(40, 2)).round(2)
    Path("data.csv").write_text("cost in $\\bad$,x_1\n" + "\n".join(f"{a},{b}" for a, b in rows))
    ax = ec.plot.contours(ec.christoffel(ec.empirical("data.csv"), 2), resolution=11)
    ax.figure.savefig("data.png")
    assert ax.lines[0].get_xydata().tolist() == rows.tolist()
    assert (ax.get_xlabel(), ax.get_ylabel()) == (r"cost in \$\bad\$", "$x_{1}$")


def test_growth_inside_and_outside():
    inside, outside = ec.plot.growth(HOURGLASS, [(0, "1/2"), ("1/2", 0)], [2, 5]).lines
    assert (inside.get_label(), outside.get_label()) == ("(0, 1/2), in the support", "(1/2, 0), outside")
    assert 10 ** outside.get_ydata()[1] == pytest.approx(
        float(ec.rational_christoffel(HOURGLASS, 5)(("1/2", 0)))
    )


def test_the_estimate_beside_the_density():
    function = ec.christoffel(ec.measure("x y", ["0 <= x <= 2", "0 <= y <= 1"], "1 + x"), 4)
    ax = ec.plot.density(function, "1/2", window={"x": ("1/2", "3/2"), "y": ("1/4", "3/4")}, resolution=3)
    true, estimated = (np.asarray(panel.collections[0].get_array()) for panel in ax.child_axes)

    assert true == pytest.approx(np.array([[3 / 8, 1 / 2, 5 / 8]] * 3))
    assert estimated[1, 2] == pytest.approx(float(function.density_estimate("1/2")(("3/2", "1/2"))))


def test_the_graph_beside_its_tree():
    ax = ec.plot.graph(ec.junction_tree([(1, 2), (2, 3), (3, 4), (4, 1)], order=[2, 1, 3, 4]))
    assert {"1, 2, 3", "1, 3, 4", "1, 3", "2"} <= {text.get_text() for text in ax.texts}
    assert [line.get_linestyle() for line in ax.lines].count("-") == 5


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ("-n 2 --resolution 20 -o out.png", b"\x89PNG"),
        ("-n 2 --variables y --at x=1,z=0 --window -2:2 -o out.SVG", b"<?xml"),
        ("-n 2 --polynomial --level 30 --window x=-2:2 --resolution 20 -o out.pdf", b"%PDF"),
        ("-n 2 --kind density --eps 1/2 --resolution 20 -o out.png", b"\x89PNG"),
        ("-n 3 --kind growth --point 0,0,0 --point -2,0,0 -o out.png", b"\x89PNG"),
        ("--kind graph -o out.png", b"\x89PNG"),
    ],
)
def test_the_command(options, start):
    assert run(["plot", "--example", "chain", *options.split()]) == 0
    assert Path(options.split()[-1]).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-n 2 --kind density", "needs epsilon"),
        ("-n 2 --kind growth", "--point"),
        ("-n 2 --kind growth --level 3", "does not take --level"),
        ("-n 2 --eps e", "depends on e"),
        ("-n 2 --variables x,y,z", "2 free"),
        ("-n 2 --at w=1", "unknown variable"),
        ("-n 2 --window 1:0", "increasing"),
        ("-n 2 --resolution 1000000000", "megabytes"),
        ("-n 2 -o out.txt", ".png, .svg, .pdf"),
    ],
)
def test_an_error_leaves_the_picture_alone(options, message, capsys):
    Path("out.png").write_text("earlier")
    assert run(["plot", "--example", "chain", "-o", "out.png", *options.split()]) == 2
    assert message in capsys.readouterr().err
    assert Path("out.png").read_text() == "earlier"


def test_matplotlib_is_optional():
    script = "import sys; sys.modules['matplotlib'] = None\n"
    script += "import exactchristoffel as ec; ec.plot.graph(ec.legendre('x'))"
    assert (
        "plots need matplotlib"
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )


@pytest.mark.parametrize("seed", range(5))
def test_no_edge_of_a_tree_runs_through_a_vertex(seed):
    ax = ec.plot.graph(nx.from_prufer_sequence(np.random.default_rng(seed).integers(20, size=18).tolist()))
    places = np.array([text.get_position() for text in ax.texts[:20]])
    for line in ax.lines[:19]:
        assert (np.linalg.norm(line.get_xydata()[:, None] - places, axis=2).min(axis=0) < 0.02).sum() == 2


def test_the_default_window_holds_all_of_the_support_and_of_the_set():
    assert ec.plot.curve(ec.christoffel(ec.histogram("x", [0, 1, 20, 21], [999, 0, 1]), 2)).get_xlim()[1] > 21
    wide = ec.christoffel(ec.gaussian("x y"), 1).sublevel(101)
    assert ec.plot.sublevel_set(wide, resolution=21).get_xlim()[1] > 10
    with pytest.raises(ec.ChristoffelError, match="cannot resolve"):
        ec.plot.curve(ec.christoffel(ec.legendre("x", (10**18, 10**18 + 1)), 1))


def test_a_peak_is_shown_whole_and_at_the_measures_own_mass():
    function = ec.christoffel(ec.histogram("x", [0, 10, "10.5", 20], [10, 10, 10]), 4, normalized=False)
    ax = ec.plot.density(function, "1/2")
    assert ax.get_ylim()[1] > max(ax.lines[0].get_ydata()) == 20
    assert r"\nu" in ec.plot.curve(function).get_title()


def with_atom(measure, place):
    return ec.mixture([measure, ec.empirical([place], measure.variables)], ["9/10", "1/10"])


@pytest.mark.parametrize("atom", ["3/2", "-7", "1/3"])
def test_a_curve_passes_through_an_atom_and_shows_the_whole_support(atom):
    function, place = ec.christoffel(with_atom(ec.legendre("x"), [atom]), 20), float(Fraction(atom))
    ax = ec.plot.curve(function, log=False)
    assert dict(ax.lines[0].get_xydata())[place] == pytest.approx(float(function(atom)), rel=1e-14)
    assert ax.get_xlim()[0] < min(-1, place) < max(1, place) < ax.get_xlim()[1]
    assert {"support", "samples"} <= {text.get_text() for text in ax.get_legend().texts}


def test_an_atom_in_a_plane_is_in_the_set_and_in_the_support():
    measure = with_atom(ec.ball("x y"), ["7/3", "1/7"])
    ax = ec.plot.sublevel_set(ec.christoffel(measure, 8).sublevel(50), resolution=31)
    border = ax.collections[0].get_paths()[0].vertices
    assert np.linalg.norm(border - (7 / 3, 1 / 7), axis=1).min() < 0.1
    assert ax.get_xlim()[0] < -1
    assert ax.get_aspect() == 1
    assert ec.plot.growth(measure, [("7/3", "1/7")], [1]).lines[0].get_label().endswith("in the support")


@pytest.mark.parametrize("bulk", [ec.legendre("x"), ec.gaussian("x")])
def test_a_narrow_piece_of_the_support_is_not_missed(bulk):
    measure = ec.mixture([bulk, ec.legendre("x", (30, "30.000000001"))], ["999/1000", "1/1000"])
    x, y = ec.plot.curve(ec.christoffel(measure, 8), log=False).lines[0].get_data()
    assert y[x > 20].min() == pytest.approx(1000, rel=0.01)


def drawings(**style):
    line, plane = ec.christoffel(ec.legendre("x"), 3), ec.christoffel(ec.ball("x y"), 3)
    yield ec.plot.curve(line, **style)
    yield ec.plot.sublevel_set(line.sublevel(5), **style)
    yield ec.plot.sublevel_set(plane.sublevel(20), resolution=21, **style)
    yield ec.plot.density(line, "1/2", resolution=21, **style)
    yield ec.plot.growth(ec.legendre("x"), [2], [1, 2], **style)


def test_a_label_and_a_colour_go_to_a_legend_between_the_data_and_the_title():
    for ax in drawings(label="mine", color=(1, 0, 0)):
        ax.figure.draw_without_rendering()
        legend = ax.get_legend()
        handle = legend.legend_handles[[text.get_text() for text in legend.texts].index("mine")]
        assert to_rgb(handle.get_facecolor() if isinstance(handle, Patch) else handle.get_color()) == (
            1,
            0,
            0,
        )
        box, title = legend.get_window_extent(), ax.title.get_window_extent()
        assert ax.bbox.y1 <= box.y0 < box.y1 <= title.y0 < title.y1 <= ax.figure.bbox.y1
    with pytest.raises(ec.ChristoffelError, match="no colour"):
        next(drawings(color="reddish"))


def test_a_colour_bar_has_round_ticks():
    ax = ec.plot.contours(ec.christoffel(HOURGLASS, 8), resolution=21)
    ticks = ax.child_axes[0].get_yticks()
    assert len(ticks) >= 4
    assert set(np.diff(ticks)) in ({1}, {2}, {5})


def test_two_curves_share_their_axes():
    ax = ec.plot.curve(ec.christoffel(ec.legendre("x"), 2))
    ec.plot.curve(ec.christoffel(ec.legendre("x", (2, 6)), 3), ax)
    assert ax.get_xlim()[0] < -1 < 6 < ax.get_xlim()[1]
    assert [text.get_text() for text in ax.get_legend().texts].count("support") == 1
