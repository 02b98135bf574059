"""The constructor of the empirical measure (section 5)."""

import sympy

from ..algebra.names import declare, sequence
from ..algebra.numbers import rational
from ..errors import ChristoffelError, shorten
from .data import read_table
from .graphical import stated_groups
from .measure import Measure, all_symbols
from .samples import Column, Samples


def empirical(
    data: object,
    variables: object = None,
    *,
    columns: object = None,
    weights: object = None,
    graph: object = None,
    header: object = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> Measure:
    """The empirical measure of section 5, from the rows of an array, a data frame or a CSV file.

    `columns` chooses columns by their names, which are x1, x2, ... where there is no header. `variables`
    renames the chosen ones. `weights` is a column's name or a number for each row. `graph` is a graph
    or "chow-liu", and is an assumption. Decimals are read exactly. `header` (the number of its row,
    or 0), `separator` and `decimal` are needed only where a file is ambiguous.

    >>> import exactchristoffel as ec
    >>> points = ec.empirical([[0.1, 2], [0.2, 3], [0.6, 1]], "x y", weights=[2, 1, 1])
    >>> points.mass, points.moment((1, 1))
    (4, 2/5)
    """
    table = read_table(data, separator, header)
    if not table.cells or not len(table.cells[0]):
        raise ChristoffelError("there are no samples")
    places = table.chosen(columns, weights)
    own = [sympy.Symbol(table.names[j]) for j in places]
    symbols = all_symbols(declare(own if variables is None else variables, "the variables"), {})
    if len(symbols) != len(places):
        raise ChristoffelError(f"there are {len(symbols)} variables for {len(places)} columns")
    places += table.find([weights]) if isinstance(weights, str) else []
    values = table.numbers(places, table.decimal_mark(places, decimal))
    if not isinstance(weights, str):
        given = [1] * len(values[0]) if weights is None else sequence(weights, "the weights")
        if len(given) != len(values[0]):
            raise ChristoffelError(f"there are {len(given)} weights for {len(values[0])} rows")
        values.append([rational(weight, f"weight {i}", measured=True) for i, weight in enumerate(given, 1)])
    for i, weight in enumerate(values[-1]):
        if weight < 0:
            raise ChristoffelError(f"{table.row_label(i)}: the weight {shorten(str(weight))} is negative")
    if not any(values[-1]):
        raise ChristoffelError("every weight is 0, so the measure has mass 0")
    source = Samples(dict(zip(symbols, map(Column.of, values))), Column.of(values[-1]))
    if graph is not None:
        source.stated = stated_groups(source, graph)
    return Measure(source, symbols)
