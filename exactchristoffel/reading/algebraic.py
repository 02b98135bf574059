"""Coordinates that are symbols or algebraic numbers.

Each radical or root is a new variable with an equation that it satisfies. Reducing by these equations is
exact whether or not they are minimal, so no numerical test ever picks a factor or a root.
"""

from itertools import product as choices
from math import prod

import sympy
from flint import fmpq, fmpq_mat, fmpz_poly

from ..algebra.names import Symbols
from ..algebra.polynomial import ONE, Poly, Scalar
from ..algebra.quotient import Quotient
from ..errors import ChristoffelError, shorten
from ..printing.text import expression_text
from ..settings import check_limit
from .expressions import read_quotient
from .names import check_one_symbol_per_name


class Extension:
    """The rationals, with some symbols and algebraic numbers."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = dict(symbols)
        self._numbers: dict[sympy.Expr, sympy.Symbol] = {}
        self._equations: dict[str, Poly] = {}

    @property
    def has_numbers(self) -> bool:
        return bool(self._numbers)

    def read(self, expr: sympy.Expr, what: str) -> Scalar:
        check_one_symbol_per_name([*self.symbols.values(), *expr.free_symbols])
        self.symbols |= {symbol.name: symbol for symbol in expr.free_symbols}
        return self._polynomial(expr, what).scalar()

    def _polynomial(self, expr: sympy.Expr, what: str) -> Poly:
        number, rest = self._split(read_quotient(self._abstracted(expr, what), what, None))
        top, bottom = rest.expanded(what)
        if bottom.degrees:
            raise ChristoffelError(f"{what} must be a polynomial in its symbols, not {expression_text(expr)}")
        return self._reduced(top * number)

    def _abstracted(self, expr: sympy.Expr, what: str) -> sympy.Expr:
        """With a variable in place of each irrational number."""
        if isinstance(expr, sympy.AlgebraicNumber):
            return self._abstracted(expr.as_expr(), what)
        if expr.is_Pow and expr.exp.is_Rational and expr.exp.q > 1 and not expr.free_symbols:
            check_limit("degree", expr.exp.q, what)
            equation = [-self._polynomial(expr.base, what), *[0] * (expr.exp.q - 1), 1]
            return self._variable(expr.base ** sympy.Rational(1, expr.exp.q), equation) ** expr.exp.p
        if isinstance(expr, sympy.CRootOf):
            return self._variable(expr, [fmpq(c.p, c.q) for c in reversed(expr.poly.monic().all_coeffs())])
        if isinstance(expr, sympy.cos | sympy.sin) and (turns := expr.args[0] / (2 * sympy.pi)).is_Rational:
            order = (turns - sympy.Rational(isinstance(expr, sympy.sin), 4)).q
            check_limit("degree", order // 2, what)
            doubled = fmpz_poly.cos_minpoly(order).coeffs()
            return self._variable(expr, [fmpq(c, 2 ** (len(doubled) - 1 - k)) for k, c in enumerate(doubled)])
        if expr in (sympy.pi, sympy.E):
            return self._variable(expr, [])
        if expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer):
            return expr.func(*(self._abstracted(arg, what) for arg in expr.args))
        if expr.is_Symbol or expr.is_Number:
            return expr
        raise ChristoffelError(
            f"{what} holds {shorten(expression_text(expr))}, which is no symbol and no algebraic number in "
            "radicals, CRootOf, or the sine or cosine of a rational multiple of pi"
        )

    def _variable(self, number: sympy.Expr, coefficients: list[Scalar]) -> sympy.Symbol:
        if number not in self._numbers:
            # Later numbers sort first, so the leading term of an equation is the power of its own number.
            name = f"\0{10**9 - 1 - len(self._numbers)}"
            self._numbers[number] = self.symbols[name] = sympy.Symbol(name)
            if coefficients:
                self._equations[name] = Poly.from_terms([name], {(k,): c for k, c in enumerate(coefficients)})
        return self._numbers[number]

    def _reduced(self, poly: Poly) -> Poly:
        for name, equation in reversed(self._equations.items()):
            if poly.degrees.get(name, 0) >= equation.degrees[name]:
                poly %= equation
        return poly

    def _reciprocal(self, number: Poly) -> Poly | None:
        """None if it divides zero, which a number other than zero does only if an equation is not minimal."""
        names = set(number.degrees)
        for name, equation in reversed(self._equations.items()):
            names |= equation.degrees.keys() if name in names else set()
        if not names or not names <= self._equations.keys():
            return None if names or not number else ONE / number.constant
        order = sorted(names)
        degrees = [self._equations[name].degrees[name] for name in order]
        check_limit("rows", prod(degrees), "the field of the point")
        basis = list(choices(*map(range, degrees)))
        images = [self._reduced(number * Poly.from_terms(order, {e: 1})).terms(order) for e in basis]
        matrix = fmpq_mat([[image.get(e, 0) for image in images] for e in basis])
        if matrix.rank() < len(basis):
            return None
        solution = matrix.solve(fmpq_mat([[int(not any(e))] for e in basis]))
        return Poly.from_terms(order, dict(zip(basis, solution.entries())))

    def _split(self, quotient: Quotient) -> tuple[Poly, Quotient]:
        """An algebraic number with a rational denominator, and the other factors."""
        number, rest = ONE, []
        for poly, power in quotient.powers:
            poly = self._reduced(poly)
            if not poly and power < 0:
                raise ChristoffelError("a denominator is zero at this point")
            algebraic = poly.degrees.keys() <= self._equations.keys()
            if algebraic and (factor := poly if power > 0 else self._reciprocal(poly)) is not None:
                for _ in range(abs(power)):
                    number = self._reduced(number * factor)
            else:
                rest.append((poly, power))
        return number, Quotient(tuple(rest))

    def value(self, quotient: Quotient) -> sympy.Expr:
        if not self.has_numbers:
            return quotient.cancelled().as_expr(self.symbols)
        number, rest = self._split(quotient)
        numbers = {symbol: expr for expr, symbol in self._numbers.items()}
        return sympy.Mul(
            *(
                sympy.expand(poly.as_expr(self.symbols).xreplace(numbers)) ** power
                for poly, power in ((number, 1), *rest.cancelled().powers)
            )
        )
