"""Affine maps between sets of variables, and their inverses."""

from collections import defaultdict
from collections.abc import Mapping

from flint import fmpq, fmpq_mat

from ..algebra.names import Names
from ..algebra.polynomial import Poly, product, total
from ..errors import ChristoffelError
from ..linalg.matrices import pivot_columns
from .cells import SPACE, cell_where, independent, polynomials
from .piecewise import Piece, Pieces, integrate_out


class AffineMap:
    """New variables as affine functions of old ones, which must be linearly independent.

    If there are fewer new variables than old, hidden ones are added that make the map invertible.
    """

    def __init__(self, olds: Names, images: Mapping[str, Poly]) -> None:
        self.images = images
        self.inverse: dict[str, Poly] = {}
        """Each old variable in terms of the new and the hidden ones."""
        self.determinants: dict[Names, fmpq] = {}
        """The determinant on each group of old variables that the map ties together."""
        group_of: dict[str, Names] = {old: (old,) for old in olds}
        place = {old: i for i, old in enumerate(olds)}
        for names, _ in independent(images.values()):
            group_of |= dict.fromkeys(names, tuple(sorted(names, key=place.__getitem__)))
        news = defaultdict(list)
        for name, image in images.items():
            news[group_of[next(iter(image.degrees))]].append(name)
        for group in dict.fromkeys(group_of.values()):
            self._invert(group, news[group])

    def _invert(self, olds: Names, news: list[str]) -> None:
        """Record the inverse and the determinant on one group of old variables."""
        rows = [[self.images[name].derivative(old).constant for old in olds] for name in news]
        pivots = pivot_columns(fmpq_mat(rows)) if rows else []
        if len(pivots) < len(news):
            raise ChristoffelError(f"the image has volume 0: {', '.join(news)} are linearly dependent")
        shifts = [Poly.variable(name) - self.images[name].constant for name in news]
        for j in sorted(set(range(len(olds))).difference(pivots)):
            shifts.append(Poly.variable("\0" + olds[j]))
            rows.append([fmpq(1 if i == j else 0) for i in range(len(olds))])
        for old, row in zip(olds, fmpq_mat(rows).inv().tolist()):
            self.inverse[old] = total(shift * entry for shift, entry in zip(shifts, row) if entry)
        self.determinants[olds] = fmpq_mat(rows).det()

    def tied_to(self, names: Names) -> tuple[Names, fmpq]:
        """Return the old variables that the map ties to these new ones, and its determinant on those."""
        used = {old for name in names for old in self.images[name].degrees}
        groups = [group for group in self.determinants if not used.isdisjoint(group)]
        return tuple(old for group in groups for old in group), product(map(self.determinants.get, groups))

    def push(self, pieces: Pieces, names: Names) -> Pieces:
        """Return the density of these new variables, up to a factor, from that of the old ones tied to them."""
        moved = []
        for cell, value in pieces:
            image = cell_where(wall.subs(self.inverse) for wall in polynomials(cell))
            moved.append(Piece(image or SPACE, value.subs(self.inverse)))
        olds, _ = self.tied_to(names)
        reached = {name for old in olds for name in self.inverse[old].degrees}
        return integrate_out(moved, *sorted(reached.difference(names)))
