"""What `guess` returns, and how it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import sympy

from ...printing.explanation import Explanation, Heading, Paragraph, Value

_N = sympy.Symbol("n")


@dataclass(frozen=True, repr=False)
class Guess(Explanation):
    """A formula or a recurrence that is fitted on some values and confirmed on others. It is not proved.

    Attributes:
        formula: The value as an expression in `index`, or None.
        fitted: The n whose values determine the guess.
        confirmed: The further n whose values it predicts.
        recurrence: If there is no formula, a sympy `Eq` in u(n), u(n + 1), ... that holds from the first n on.
            It is None if there is a formula, or no guess at all.
        initial: The values that start the recurrence, as in {u(0): 1, u(1): 9}.
        index: The Symbol n, or another letter if a parameter has that name.

    >>> import exactchristoffel as ec
    >>> ec.verify.guess([1, 2, 4, 8, 16, 32]).formula
    2**n
    """

    formula: sympy.Expr | None
    fitted: range
    confirmed: range
    recurrence: sympy.Eq | None = None
    initial: dict[sympy.Expr, sympy.Expr] = field(default_factory=dict, hash=False)
    index: sympy.Symbol = _N

    def _paragraphs(self) -> Iterator[Paragraph]:
        n = self.index
        fitted, confirmed = (f"{n} = {ns.start}, ..., {ns.stop - 1}" for ns in (self.fitted, self.confirmed))
        if self.formula is not None:
            yield Heading("A guess, not a proof")
            yield Value("value", self.formula)
            if self.formula.has(sympy.RisingFactorial):
                yield "The rising factorial of x with k factors is x (x + 1) ... (x + k - 1)."
        elif self.recurrence is not None:
            yield Heading("A guess, not a proof")
            yield f"No formula is found, but the values satisfy this recurrence for {n} ≥ {self.fitted.start}."
            yield Value("0", self.recurrence.lhs - self.recurrence.rhs)
            for term, value in self.initial.items():
                yield Value(str(term), value)
        else:
            yield Heading("No guess")
            yield f"No rational or hypergeometric formula, and no recurrence, is confirmed on {fitted}."
            return
        yield f"It is fitted on {fitted} and confirmed on {confirmed}."
