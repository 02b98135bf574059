"""A function or a sublevel set as named factors and their quotient: what every writer starts from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ...algebra.names import Names
from ...algebra.polynomial import Poly, Scalar, monomial
from ...algebra.quotient import Quotient
from ...graphs.junction_tree import braces
from ...measures.source import Positivity
from ...printing.text import plain_name, polynomial_text
from ..factors import NamedFactor, factor_powers, inequality_sides, named_factors, positive_scale
from ..variant import Variant


@dataclass(frozen=True)
class Formula:
    """A function or, if there is a level, its sublevel set, as the writers of text and LaTeX see it."""

    variant: Variant
    level: Scalar | None = None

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
        return factor_powers(self.variant)

    def factors(self) -> list[NamedFactor]:
        return named_factors(self.variant)

    def scale(self) -> tuple[Poly, Poly]:
        """Return the numerator and the denominator of what multiplies the factors."""
        return self.variant.scale.expanded("the constant factor")

    def positive_scale(self) -> tuple[Poly, Poly]:
        """Return the same ratio with a positive numerator and a positive denominator."""
        return positive_scale(self.variant)

    @property
    def is_single(self) -> bool:
        """Whether the function is one factor and nothing else."""
        return self.variant.is_polynomial and not self.variant.estimate and self.variant.normalized

    def sides(self) -> tuple[Quotient, Quotient]:
        """Return two products of polynomials for which the sublevel set is left ≤ right."""
        return inequality_sides(self.variant, self.level)

    def title(self) -> str:
        """Return the name of the object in words, with its degree."""
        variant = self.variant
        kind = "Christoffel polynomial" if variant.is_polynomial else "rational Christoffel function"
        title = f"{kind} {self.letter}"
        if variant.epsilon is not None:
            title = f"regularized {title}"
        if variant.estimate:
            title = f"density estimate from the {title}"
        if self.level is not None:
            title = f"sublevel set of the {title}"
        return f"{title}, {variant.basis}"

    def description(self) -> list[str]:
        """Return what the object is, as lines for a comment."""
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
            conditions = [text for text in map(polynomial_text, variant.source.conditions) if len(text) < 200]
            if conditions:
                lines.append(f"These satisfy {' > 0, '.join(sorted(conditions))} > 0.")
        return lines
