"""New sources from old: products, mixtures and affine images."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import islice
from itertools import product as choices

import sympy
from flint import fmpq, fmpq_mat

from ..algebra.matrices import pivot_columns
from ..algebra.names import Names
from ..algebra.numbers import to_sympy
from ..algebra.polynomial import Exponent, Poly, Scalar, product, total
from ..algebra.printing import polynomial_text
from ..algebra.quotient import common_form, expand
from ..errors import ChristoffelError
from ..geometry.cells import SPACE, cell_where, polynomials
from ..geometry.integration import product_moments
from ..geometry.piecewise import Piece, Pieces, integral, integrate_out, multiply, overlay
from ..geometry.sets import NestedSet
from ..graphs.reading import components, marginal_groups
from ..settings import check_limit, limit
from .factoring import Factored
from .formulas import Cases, NoDensityError, plain_expr, product_of
from .patches import Patch
from .source import Positivity, Source, shared_out

_MOST_MAPS_NESTED = 20
"""Past this depth, an affine map is composed with the one before it, so that a long run does not overflow."""


class Product(Source):
    def __init__(self, parts: Sequence[Source]) -> None:
        self.parts: list[Source] = []
        for part in parts:
            self.parts += part.parts if isinstance(part, Product) else [part]
        self.part_of = {name: part for part in self.parts for name in part.variables}
        self.variables = tuple(self.part_of)
        self.inherit(*self.parts)

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        parts = [(own, partial(part.moments, own)) for part, own in shared_out(names, self.part_of)]
        return product_moments(parts, names, exponents)

    def pieces(self, names: Names) -> Pieces | None:
        asked = shared_out(names, self.part_of)
        known = [pieces for part, own in asked if (pieces := part.pieces(own))]
        return multiply(known) if len(known) == len(asked) else None

    def cases(self, names: Names) -> Cases:
        return product_of([part.cases(own) for part, own in shared_out(names, self.part_of)])

    def mass(self) -> sympy.Expr:
        return sympy.Mul(*(part.mass() for part in self.parts))

    def groups(self) -> list[Names]:
        return [group for part in self.parts for group in part.groups()]

    def factored(self) -> Factored | None:
        known = [factored for part in self.parts if (factored := part.factored())]
        return reduce(Factored.times, known) if len(known) == len(self.parts) else None

    def support(self, names: Names) -> NestedSet | None:
        asked = shared_out(names, self.part_of)
        if len(asked) > 1 and any(part.has_atoms for part, _ in asked):
            return None  # An atom times an interval is neither an atom nor a set with volume.
        parts = [part.support(own) for part, own in asked]
        return NestedSet.all_of(filter(None, parts)) if all(parts) else None

    def patches(self, names: Names) -> Iterator[Patch]:
        lists = [
            list(islice(part.patches(own), limit("terms") + 1))
            for part, own in shared_out(names, self.part_of)
        ]
        check_limit("terms", max(map(len, lists)), "the list of the parts of the support")
        return map(Patch.product, choices(*lists))

    def subs(self, values: Mapping[str, fmpq]) -> Source:
        return Product([part.subs(values) for part in self.parts])


class Mixture(Source):
    """The sum of weight times probability measure."""

    def __init__(self, variables: Names, parts: Sequence[tuple[Poly, Source]]) -> None:
        for weight, _ in parts:
            if not weight.degrees and weight.constant < 0:
                raise ChristoffelError(f"a weight of the mixture is negative: {polynomial_text(weight)}")
        self.variables, self.parts = variables, [(weight, part) for weight, part in parts if weight]
        self.total = Poly.of(total(weight for weight, _ in self.parts))
        if not self.total.degrees and self.total.constant <= 0:
            raise ChristoffelError(f"the weights of the mixture have the sum {polynomial_text(self.total)}")
        self.inherit(*(part for _, part in self.parts))
        if self.total.degrees:
            self.conditions += (self.total,)
        self.weak_conditions += tuple(weight for weight, _ in parts if weight.degrees)
        if any(weight.degrees for weight, _ in parts):
            self.positivity = Positivity.UNKNOWN
        elif self.positivity != Positivity.UNKNOWN:
            self.positivity = max(part.positivity for _, part in self.parts)

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        sums, below = [fmpq(0)] * len(exponents), fmpq(1)
        for weight, part in self.parts:
            values = part.moments(names, exponents)
            sums = [old * values[0] + new * below * weight.scalar() for old, new in zip(sums, values)]
            below = below * values[0]
        return sums

    def mass(self) -> sympy.Expr:
        return plain_expr(self.total)

    def pieces(self, names: Names) -> Pieces | None:
        known = [(weight, pieces) for weight, part in self.parts if (pieces := part.pieces(names))]
        if len(known) < len(self.parts):
            return None
        weights, _ = common_form([(weight, integral(pieces, names)) for weight, pieces in known])
        return overlay(Piece(c, v * weight) for weight, (_, pieces) in zip(weights, known) for c, v in pieces)

    def other_cases(self, names: Names) -> Cases:
        terms = (plain_expr(weight) * part.formula(names) for weight, part in self.parts)
        return [(sympy.Add(*terms) / self.mass(), True)]

    def support(self, names: Names) -> NestedSet | None:
        solid = [part for _, part in self.parts if any(patch.variables for patch in part.patches(names))]
        parts = [part.support(names) for part in solid]
        return NestedSet.any_of(filter(None, parts)) if parts and all(parts) else None

    def patches(self, names: Names) -> Iterator[Patch]:
        for _, part in self.parts:
            yield from part.patches(names)

    def subs(self, values: Mapping[str, fmpq]) -> Source:
        return Mixture(
            self.variables, [(weight.subs(values), part.subs(values)) for weight, part in self.parts]
        )


class Affine(Source):
    """The law of new variables that are affine functions of the old."""

    def __init__(self, base: Source, images: Mapping[str, Poly]) -> None:
        for name, image in images.items():
            if image.degree != 1:
                raise ChristoffelError(
                    f"{name} = {polynomial_text(image)} is not an affine function of the variables"
                )
        if isinstance(base, Affine) and base.depth >= _MOST_MAPS_NESTED:
            images = {name: image.subs(base.images) for name, image in images.items()}
            base = base.base
        self.base: Source = base
        self.images: Mapping[str, Poly] = images
        self.variables = tuple(images)
        self.inherit(base)
        # Each old variable in terms of the new, and of hidden ones that make the map invertible.
        self.inverse: dict[str, Poly] = {}
        self.determinants: dict[Names, fmpq] = {}
        for old in components(base.variables, (image.degrees for image in images.values())):
            new = [name for name, image in images.items() if next(iter(image.degrees)) in old]
            rows = [[images[name].derivative(variable).constant for variable in old] for name in new]
            pivots = pivot_columns(fmpq_mat(rows)) if rows else []
            if len(pivots) < len(new):
                raise ChristoffelError(f"the image has volume 0: {', '.join(new)} are linearly dependent")
            for j in sorted(set(range(len(old))).difference(pivots)):
                new.append("\0" + old[j])
                rows.append([fmpq(int(i == j)) for i in range(len(old))])
            shifts = [Poly.variable(name) - (images[name].constant if name in images else 0) for name in new]
            for name, row in zip(old, fmpq_mat(rows).inv().tolist()):
                self.inverse[name] = total(shift * entry for shift, entry in zip(shifts, row) if entry)
            self.determinants[old] = fmpq_mat(rows).det()

    def moments(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        images = [self.images[name] for name in names]
        old = tuple(dict.fromkeys(name for image in images for name in image.degrees))
        terms = [expand(zip(images, exponent), "a moment of the image").terms(old) for exponent in exponents]
        needed = list(dict.fromkeys(exponent for own in terms for exponent in own))
        table = dict(zip(needed, self.base.moments(old, needed)))
        return [total(value * table[exponent] for exponent, value in own.items()) for own in terms]

    def mass(self) -> sympy.Expr:
        return self.base.mass()

    def _tied_to(self, names: Names) -> tuple[Names, fmpq]:
        """The old variables that the map ties to these names, and its determinant on those."""
        used = {old for name in names for old in self.images[name].degrees}
        groups = [group for group in self.determinants if not used.isdisjoint(group)]
        return tuple(old for group in groups for old in group), product(map(self.determinants.get, groups))

    def pieces(self, names: Names) -> Pieces | None:
        olds, _ = self._tied_to(names)
        if (pieces := self.base.pieces(olds)) is None:
            return None
        moved = [
            Piece(
                cell_where(wall.subs(self.inverse) for wall in polynomials(cell)) or SPACE,
                value.subs(self.inverse),
            )
            for cell, value in pieces
        ]
        return integrate_out(
            moved, *sorted({n for old in olds for n in self.inverse[old].degrees} - set(names))
        )

    def other_cases(self, names: Names) -> Cases:
        olds, determinant = self._tied_to(names)
        if len(names) < len(olds):
            raise NoDensityError("it is a projection of a density that is not a polynomial on polyhedra")
        old = {sympy.Symbol(name): plain_expr(image) for name, image in self.inverse.items()}
        return [
            (value.xreplace(old) / to_sympy(abs(determinant)), sympy.S(condition).xreplace(old))
            for value, condition in self.base.cases(olds)
        ]

    def groups(self) -> list[Names]:
        old = [*self.base.groups(), *((name,) for name in self.base.variables)]
        return marginal_groups(
            [tuple(new for name in group for new in self.inverse[name].degrees) for group in old],
            self.variables,
        )

    def support(self, names: Names) -> NestedSet | None:
        olds, _ = self._tied_to(names)
        if len(names) < len(olds):
            return super().support(names)
        return (old := self.base.support(olds)) and old.subs(self.inverse)

    def patches(self, names: Names) -> Iterator[Patch]:
        images = {name: self.images[name] for name in names}
        olds = tuple(dict.fromkeys(old for image in images.values() for old in image.degrees))
        return (patch.mapped(images, self.variables[0]) for patch in self.base.patches(olds))

    def subs(self, values: Mapping[str, fmpq]) -> Source:
        return Affine(self.base.subs(values), self.images)
