"""A function or a sublevel set as named factors and their quotient: what every writer starts from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...algebra.names import Names
from ...algebra.polynomial import ONE, Poly, Scalar, monomial
from ...algebra.quotient import FormalProduct, Quotient
from ...graphs.junction_tree import braces
from ...measures.source import Positivity
from ...printing.text import plain_name, polynomial_text
from ..variant import Variant


class NamedFactor(NamedTuple):
    variables: Names
    numerator: Poly
    denominator: Poly
    """In the parameters alone."""
    power: int
    positive: bool
    """The denominator, and so the numerator, is known to be positive wherever there is a measure."""

    def cleared(self) -> NamedFactor:
        """The same factor with a positive denominator, so that clearing it cannot flip an inequality."""
        if self.positive:
            return self
        top, bottom = self.numerator * self.denominator, self.denominator**2
        return self._replace(numerator=top, denominator=bottom, positive=True)


@dataclass(frozen=True)
class Formula:
    variant: Variant
    level: Scalar | None = None
    """Given for a sublevel set."""

    @property
    def variables(self) -> Names:
        return self.variant.variables

    @property
    def parameters(self) -> Names:
        return self.variant.parameters

    @property
    def epsilon(self) -> str | None:
        """The name of ε, if it is a symbol."""
        return self.variant.epsilon_name

    @property
    def arguments(self) -> Names:
        """The variables, then epsilon, then the parameters, then the level, as far as they are symbols."""
        return (*self.variables, *self.variant.unknowns, *Poly.of(self.level or 0).degrees)

    @property
    def letter(self) -> str:
        return self.variant.letter

    @cached_property
    def powers(self) -> dict[Names, int]:
        """The power to which the polynomial of each clique and separator is raised."""
        formal = self.variant.combine(
            lambda own: FormalProduct(((own.variables, 1),)), FormalProduct[Names]()
        )
        return dict(formal.powers)

    def factors(self) -> list[NamedFactor]:
        self.variant.prepare_formulas()
        factors = []
        for names, polynomial in self.variant.polynomials.items():
            top, bottom = polynomial.formula(self.variant.side)
            positive = bottom == ONE or bool(polynomial.sign_of(bottom))
            factors.append(NamedFactor(names, top, bottom, self.powers[names], positive))
        return factors

    def scale(self) -> tuple[Poly, Poly]:
        """The numerator and denominator of what multiplies the factors."""
        return self.variant.scale.expanded("the constant factor")

    def positive_scale(self) -> tuple[Poly, Poly]:
        """The same with both positive. Their ratio is."""
        top, bottom = self.scale()
        return (top, bottom) if top.degree == 0 and top.constant > 0 else (top * top, top * bottom)

    @property
    def is_single(self) -> bool:
        """It is one factor and nothing else."""
        return self.variant.is_polynomial and not self.variant.estimate and self.variant.normalized

    def sides(self) -> tuple[Quotient, Quotient]:
        """The set is left <= right, two products of polynomials. See the remark (4) after Definition 4.1."""
        top, bottom = self.positive_scale()
        left, right = [(top, 1)], [(Poly.of(self.level), 1), (bottom, 1)]
        for factor in map(NamedFactor.cleared, self.factors()):
            same, other = (left, right) if factor.power > 0 else (right, left)
            same.append((factor.numerator, abs(factor.power)))
            other.append((factor.denominator, abs(factor.power)))
        return Quotient(tuple(left)), Quotient(tuple(right))

    def title(self) -> str:
        variant = self.variant
        kind = {"Lambda": "Christoffel polynomial"}.get(self.letter, "rational Christoffel function")
        title = f"{kind} {self.letter}"
        if variant.epsilon is not None:
            title = f"regularized {title}"
        if variant.estimate:
            title = f"density estimate from the {title}"
        if self.level is not None:
            title = f"sublevel set of the {title}"
        return f"{title}, {variant.basis}"

    def description(self) -> list[str]:
        """What the object is, as lines for a comment."""
        variant, title = self.variant, self.title()
        lines = [title[0].upper() + title[1:], "The measure is normalised to mass 1."]
        if not variant.normalized:
            lines[1] = (
                "The factor belongs to the measure of mass 1, and the result to the measure with its own mass."
            )
        if variant.basis.monomials:
            basis = (polynomial_text(monomial(powers), self.variables) for powers in variant.basis.monomials)
            lines.append(f"Basis: {', '.join(basis)}")
        if variant.epsilon is not None:
            lines.append(
                f"Averaged over boxes of side {plain_name(self.epsilon) if self.epsilon else variant.side}."
            )
        if not variant.is_polynomial:
            for label, groups in (
                ("Cliques", variant.tree.cliques),
                ("Separators", variant.tree.separators),
            ):
                lines.append(f"{label}: {', '.join(braces(map(plain_name, g)) for g in groups) or 'none'}")
        if variant.source.positivity == Positivity.UNKNOWN and not self.parameters:
            lines.append(
                "The moment matrices are proved positive definite. The measure is not proved positive."
            )
        if variant.assumed:
            lines.append("The graph is assumed, not checked against the measure.")
        if self.parameters:
            lines.append(
                f"Valid for the values of {', '.join(map(plain_name, self.parameters))} that give a measure."
            )
            conditions = [text for c in variant.source.conditions if len(text := polynomial_text(c)) < 200]
            lines += [f"These satisfy {' > 0, '.join(sorted(conditions))} > 0."] * bool(conditions)
        return lines
