"""Why a moment matrix is not positive definite, in words that name the variable to blame."""

from flint import fmpq_mat

from .. import linalg
from ..algebra.names import Names
from ..algebra.polynomial import Poly
from ..errors import SingularMatrixError, shorten
from ..graphs.junction_tree import braces
from ..linalg.gram import Gram
from ..linalg.matrices import pivot_columns, submatrix
from ..measures.source import Positivity
from ..printing.text import polynomial_text
from .basis import Basis


def _few_values(matrix: Gram, names: Names) -> str | None:
    """Describe a variable that takes fewer values than the basis has powers of it.

    The rank of the moment matrix of one variable is the number of its values, until the matrix is invertible.
    """
    rows = matrix.rows()
    counts = {}
    for axis, name in enumerate(names):
        powers = [i for i, exponent in enumerate(matrix.exponents) if exponent[axis] == sum(exponent)]
        rank = fmpq_mat(submatrix(rows, powers)).rank()
        if rank < len(powers):
            counts[name] = rank
    if not counts:
        return None
    name = min(counts, key=counts.__getitem__)
    if counts[name] == 1:
        return f"the column {name} is constant; leave it out"
    return (
        f"the column {name} takes only {counts[name]} values, which are too few distinct points "
        f"for a degree above {counts[name] - 1} in {name}"
    )


def vanishing_polynomial(matrix: Gram, names: Names) -> Poly:
    """Return the first monomial of a singular matrix that depends on the earlier ones, minus its projection."""
    rows = matrix.rows()
    independent = set(pivot_columns(fmpq_mat(rows)))
    first = min(set(range(len(rows))) - independent)
    column = fmpq_mat([[row[first]] for row in rows[:first]])
    projection = fmpq_mat(submatrix(rows, range(first))).solve(column)
    polynomial = Poly.from_terms(names, dict(zip(matrix.exponents, [*(-projection).entries(), 1])))
    return polynomial / polynomial.content()


def _explain(smallest: Gram, names: Names, defect: str, semidefinite: bool) -> str:
    """Name the cause of a defect. `smallest` is the matrix of the lowest degree that has one."""
    if not semidefinite and defect == "singular":
        return "these are the moments of no measure, or of one on a curve or surface of low degree"
    if not semidefinite:
        return "these are not the moments of a positive measure; a density must be negative somewhere"
    general = "there are too few distinct points, or they all lie on a curve or surface of low degree"
    if smallest.parametric:
        return general
    cause = _few_values(smallest, names)
    if cause is not None:
        return cause
    polynomial = vanishing_polynomial(smallest, names)
    equation = f"{shorten(polynomial_text(polynomial, names), 200)} = 0"
    if polynomial.degree == 1 and len(polynomial.degrees) == 2:
        first, second = (name for name in names if name in polynomial.degrees)
        return f"the column {second} repeats the column {first}, since {equation} in every row; leave one out"
    return f"{general}: in every row {equation}"


def check_definite(matrix: Gram, names: Names, basis: Basis, known: Positivity) -> None:
    """Refuse a moment matrix that is not positive definite, with the cause and the highest n that works."""
    if known == Positivity.DEFINITE:
        return
    semidefinite = known == Positivity.SEMIDEFINITE
    defect = linalg.defect(matrix, semidefinite=semidefinite)
    if defect is None:
        return
    highest, smallest = 0, matrix
    for n in range(1, basis.n):
        exponents = basis.cut(n).exponents(names)
        smaller = Gram(
            exponents, {exponent: matrix.table[exponent] for exponent in linalg.pair_sums(exponents)}
        )
        if linalg.defect(smaller, semidefinite=semidefinite) is not None:
            smallest = smaller
            break
        highest = n
    raise SingularMatrixError(
        f"the moment matrix of the clique {braces(names)} is {defect} at {basis}: "
        f"{_explain(smallest, names, defect, semidefinite)}. The highest n that works is {highest}",
        names,
        highest,
    )
