"""Exports are run in the real systems, and must return exactly our values."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sympy import Rational

import exactchristoffel as ec
from exactchristoffel.cli import run
from tests.support.exports import AWKWARD, STAR, awkward, long_chain, long_polynomial
from tests.support.oracles import box
from tests.support.programs import run_program
from tests.support.systems import FORMATS, exact, qepcad_holds, values

POINTS = [("1/3", "1/2", "1/5", "2/3", "1/10", "1/2"), ("2", "-30000", "5", "1", "1", "0")]
HOURGLASS = ec.christoffel(ec.measure("x y", "abs(x) <= abs(y) <= 1"), 2, "coordinatewise")


def at(function, point):
    symbols = [function.epsilon, *function.parameters]
    count = len(function.variables)
    return function.subs(dict(zip(symbols, point[count:])))(point[:count])


@cache
def cases():
    """What is exported, and its value at some points."""
    gamma = ec.rational_christoffel(STAR, 1).regularized()
    level = at(gamma, POINTS[0])
    inverse = ec.moment_matrix(STAR.marginal("c u"), 1).inverse()
    estimate = HOURGLASS.density_estimate()
    tilted = ec.christoffel(ec.measure("x y", box("x y", -1), "1 + a*x*y", "a"), 2).regularized()
    sevenths = tuple(Rational(i, 7) for i in range(len(AWKWARD)))
    sixths = tuple(Rational(i % 7, 6) for i in range(100))
    huge = Rational(-(7**47_400), 3**20_000)
    return [
        (gamma, {point: at(gamma, point) for point in POINTS}),
        (tilted, {POINTS[0][:4]: at(tilted, POINTS[0][:4])}),
        (gamma.sublevel("h"), {(*POINTS[0], level): 1, (*POINTS[0], level - Rational(1, 10**40)): 0}),
        (HOURGLASS.sublevel("25/2"), {(0, "1/2"): 1, (1, 0): 0}),
        (estimate, {(1, 2, 3): at(estimate, (1, 2, 3))}),
        (inverse, {(2,): inverse.as_expr()[1, 2].subs("a", 2)}),
        (ec.moment_matrix(ec.legendre("x", (-1, 0)), 2), {(): "-1/4"}),
        (awkward(), {sevenths: awkward()(sevenths)}),
        (huge, {(): huge}),
        (long_polynomial()[0], {("1/2", "-2/3"): long_polynomial()[1]}),
        (long_chain(), {sixths: long_chain()(sixths)}),
    ]


def cvc5(script):
    return run_program("cvc5", "--lang=smt2", "--strict-parsing", text=script + "\n(check-sat)\n").strip()


@pytest.mark.parametrize("system", FORMATS)
def test_the_system_returns_our_values(system):
    jobs = []
    for i, (value, expected) in enumerate(cases()):
        name = "F" if value is awkward() else f"result{i}"
        jobs.append(
            (ec.export(value, system, name=name), name, list(expected), isinstance(value, ec.MomentMatrix))
        )
    assert all(script.isascii() for script, *_ in jobs)
    assert values(system, jobs) == [exact(value) for _, expected in cases() for value in expected.values()]


def test_renaming_is_stated():
    assert "gamma is gammaVar" in re.sub(r"[^\w,]+", " ", ec.export(awkward(), "maxima"))


def test_python_takes_symbols():
    gamma = ec.rational_christoffel(STAR, 1)
    namespace = {}
    exec(ec.export(gamma, "python"), namespace)
    assert gamma.equals(namespace["F"](*gamma.variables, *gamma.parameters))


def test_qepcad():
    tilted = ec.christoffel(ec.measure("gamma", box("gamma", -1), "1 + t*gamma", "t"), 1)
    value = tilted.subs({"t": "1/2"})("-2/3")
    for level, truth in ((value, True), (value - Rational(1, 10**9), False)):
        assert qepcad_holds(ec.export(tilted.sublevel(level), "qepcad"), ("-2/3", "1/2")) == truth
        assert qepcad_holds(ec.export(tilted, "qepcad"), ("-2/3", "1/2", level)) == truth
    gamma = ec.rational_christoffel(ec.measure("x y z", box("x y z", -1), "(1 + x*y)*(1 + y*z)"), 1)
    assert [qepcad_holds(ec.export(gamma.sublevel(9), "qepcad"), p) for p in ((0, 1, 0), (1, -1, 0))] == [
        True,
        False,
    ]
    assert qepcad_holds(ec.export(ec.moment_matrix(ec.legendre("x"), 1), "qepcad"), (1, 0, 0, "1/3"))
    unchanged = run_program("qepcad", "-noecho", text=ec.export(HOURGLASS.sublevel(10), "qepcad") + "\n")
    assert "equivalent quantifier-free formula" in unchanged


@pytest.mark.parametrize(("side", "answer"), [("1.2", "unsat"), ("0.8", "sat")])
def test_z3_decides_inclusion_in_a_box(side, answer):
    script = ec.export(HOURGLASS.sublevel(12), "smtlib")
    assert "check-sat" not in script
    outside = f"(assert (not (and (<= (- {side}) x {side}) (<= (- {side}) y {side}))))"
    assert run_program("z3", "-in", text=f"{script}\n{outside}\n(check-sat)\n").strip() == answer


@pytest.mark.parametrize(("level", "answer"), [("0", "sat"), ("-1/1000", "unsat")])
def test_cvc5_parses_strictly_and_decides_membership(level, answer):
    gamma, point = ec.rational_christoffel(STAR.subs({"a": 1}), 1), (1, 0, 2, 3)
    script = ec.export(gamma.sublevel(gamma(point) + Rational(level)), "smtlib")
    names = re.findall(r"declare-const (\w+)", script)
    fixed = [f"(assert (= {name} {x}.0))" for name, x in zip(names, point, strict=True)]
    assert cvc5("\n".join([script, *fixed])) == answer


def test_cvc5_reads_every_kind_of_value():
    matrix = ec.moment_matrix(STAR, 1)
    for value in (awkward(), ec.rational_christoffel(STAR, 1).regularized(), matrix, matrix.inverse(), -3, 0):
        assert cvc5(ec.export(value, "smtlib")) == "sat"


@pytest.mark.parametrize(
    ("system", "name"),
    [
        ("mathematica", "Gamma"),
        ("mathematica", "my_f"),
        ("python", "lambda"),
        ("maxima", "f); quit("),
        ("pari", "psi"),
        ("smtlib", "assert"),
    ],
)
def test_a_name_that_the_system_cannot_take_is_refused(system, name):
    with pytest.raises(ec.ChristoffelError, match="the name"):
        ec.export(HOURGLASS, system, name=name)


def test_formats_through_the_command(capsys):
    assert (
        run(
            ["moments", "--example", "hourglass", "-n", "1", "--inverse", "--format", "python", "--name", "W"]
        )
        == 0
    )
    namespace = {}
    exec(capsys.readouterr().out, namespace)
    assert namespace["W"] == [[1, 0, 0], [0, 6, 0], [0, 0, 2]]


def test_pari_reads_a_script():
    Path("f.gp").write_text(ec.export(ec.christoffel(ec.legendre("x"), 2), "pari"))
    assert run_program("gp", "-q", "-f", text='F(x) = 0;\nread("f.gp");\nF(1/2)\n').strip() == "117/64"


def test_symbols_as_arguments():
    below = ec.christoffel(ec.legendre("x"), 1).sublevel(3)
    assert "must be numbers" in run_program(
        "Singular", "-q", text=ec.export(below, "singular") + "\nS(x + 10);\n"
    )
    printed = run_program(
        "maxima", "--very-quiet", text=f"display2d: false${ec.export(below, 'maxima')}S(u);"
    )
    assert printed.strip() == "3*u^2+1 <= 3"


def test_numpy_integers_do_not_overflow():
    function, namespace = ec.christoffel(ec.legendre("x"), 12), {}
    exec(ec.export(function, "python"), namespace)
    assert namespace["F"](np.int64(10)) == function(10)
