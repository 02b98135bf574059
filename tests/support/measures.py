"""Measures without the symmetries of a box, which several test modules use."""

import exactchristoffel as ec

L_SHAPE = ec.measure("x y", "(0 <= x <= 2 and 0 <= y <= 1) or (0 <= x <= 1 and 0 <= y <= 3)")
SHIFTED_HOURGLASS = ec.measure("x y", "abs(x - 1/3) <= abs(y + 5) <= 1")
