"""The constructor of the empirical measure (section 5)."""

import sympy
from flint import fmpq

from ...errors import ChristoffelError, shorten
from ...reading.names import declare
from ...reading.tables.frames import aligned
from ...reading.tables.selection import select_rows
from ...reading.tables.table import Table, read_table
from ..markov.tree import stated_groups
from ..measure import Measure, all_symbols
from .samples import Column, Samples


def _with_weights(table: Table, weights: object) -> Table:
    """Add the weights as a last column, so that they lose the same rows as the samples."""
    cells = aligned(weights, table.labels, "the weights")
    if len(cells) != len(table.cells[0]):
        raise ChristoffelError(f"there are {len(cells)} weights for {len(table.cells[0])} rows")
    return table._replace(cells=[*table.cells, cells], has_weights=True)


def empirical(
    data: object,
    variables: object = None,
    *,
    columns: object = None,
    weights: object = None,
    graph: object = None,
    missing: str = "refuse",
    totals: str = "refuse",
    header: object = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> Measure:
    """The empirical measure of section 5: an atom at each sample. Decimals are read exactly.

    - `data` is an array, a data frame, a dictionary of columns, a list of rows or the path of a CSV file.
    - `variables` renames the chosen columns.
    - `columns` chooses columns by their names, which are x1, x2, ... where there is no header.
    - `weights` is a column's name, or a number for each row.
    - `graph` is a graph or "chow-liu", and is an assumption.
    - `missing="drop"` leaves out the rows that lack a value in a chosen column, or lack their weight.
    - `totals` is "drop" or "keep", for rows that look like sums or means of the others.
    - `header` (the number of its row, or 0), `separator` and `decimal` settle an ambiguous file.

    >>> import exactchristoffel as ec
    >>> points = ec.empirical([[0.1, 2], [0.2, 3], [0.6, 1]], "x y", weights=[2, 1, 1])
    >>> points.mass, points.moment((1, 1))
    (4, 2/5)
    >>> ec.empirical({"x": [1, None, 4]}, missing="drop").moment(1)
    5/2
    """
    table = read_table(data, separator, header)
    if not table.cells or not len(table.cells[0]):
        raise ChristoffelError("there are no samples")
    places = table.chosen(columns, weights)
    own = [sympy.Symbol(table.names[j]) for j in places]
    symbols = all_symbols(declare(own if variables is None else variables, "the variables"), {})
    if len(symbols) != len(places):
        raise ChristoffelError(f"there are {len(symbols)} variables for {len(places)} columns")
    if not table.ordered and columns is None and set(symbols) == {table.names[j] for j in places}:
        places = table.find(list(symbols))
    if isinstance(weights, str):
        places += table.find([weights])
    elif weights is not None:
        places.append(len(table.cells))
        table = _with_weights(table, weights)
    rows, values, _ = select_rows(table, places, decimal=decimal, missing=missing, totals=totals)
    masses = [fmpq(1)] * len(rows) if weights is None else values.pop()
    for row, weight in zip(rows, masses):
        if weight < 0:
            raise ChristoffelError(f"{table.row_label(row)}: the weight {shorten(str(weight))} is negative")
    if not any(masses):
        raise ChristoffelError("every weight is 0, so the measure has mass 0")
    source = Samples(dict(zip(symbols, map(Column.of, values))), Column.of(masses))
    if graph is not None:
        source.stated = stated_groups(source, graph)
    return Measure(source, symbols)
