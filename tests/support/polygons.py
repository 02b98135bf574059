"""Integrals over convex polygons, from their corners. Only the walls are objects of the package."""

from itertools import combinations, pairwise

from flint import fmpq, fmpq_poly


def corners(walls):
    rows = [(dict(wall.terms).get("x", 0), dict(wall.terms).get("y", 0), wall.offset) for wall in walls]
    found = set()
    for (a, b, c), (d, e, f) in combinations(rows, 2):
        if a * e != b * d:
            found.add((fmpq(b * f - c * e, a * e - b * d), fmpq(c * d - a * f, a * e - b * d)))
    return sorted((x, y) for x, y in found if all(a * x + b * y + c >= 0 for a, b, c in rows))


def polygon_moment(walls, i=0, j=0):
    """The integral of x^i y^j over a bounded polygon, by Green's theorem."""
    points = corners(walls)
    if not points:
        return fmpq(0)
    (x0, y0), (x1, y1) = points[0], points[-1]
    below = [(x, y) for x, y in points if (x1 - x0) * (y - y0) < (y1 - y0) * (x - x0)]
    above = [point for point in points if point not in below]
    result = fmpq(0)
    for (x, y), (u, v) in pairwise([points[0], *below, *above[::-1]]):
        along = fmpq_poly([x, u - x]) ** (i + 1) * fmpq_poly([y, v - y]) ** j
        result += along.integral()(1) * (v - y) / (i + 1)
    return result
