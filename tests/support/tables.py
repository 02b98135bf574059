"""Small tables of samples, as rows and as text."""

import numpy as np
from sympy import Rational

ROWS = [(1.5, 2), (2.25, 7), (4.0, 1), (0.5, 5), (3.25, 3), (3.5, 6)]
MEANS = [Rational(5, 2), 4]


def lines(pattern):
    return "".join(pattern.format(a=a, b=b, i=i) + "\n" for i, (a, b) in enumerate(ROWS, 1))


BODY = lines("{a},{b}")
LABELLED = "id,a,b\n" + lines("s{i},{a},{b}")


def walk(rows, columns):
    return np.random.default_rng(1).normal(size=(rows, columns)).cumsum(axis=1).round(3)
