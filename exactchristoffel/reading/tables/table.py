"""Arrays, data frames and CSV files as columns of exact numbers."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from ...algebra.names import Names
from ...errors import ChristoffelError, unknown
from ...settings import progress
from ..names import listed, name_of
from .entries import cell_number, is_missing, looks_numeric
from .frames import columns_of, index_of
from .spreadsheet import Sheet, read_sheet

_UNNAMED = re.compile(r"|Unnamed: [0-9.]+|\.\.\.1")
"""The name of an index column, as it is written, and as pandas and R's readr read it back."""


class Table(NamedTuple):
    """Columns of cells, not yet read as numbers."""

    header: list[str] | None
    cells: list[Any]
    sheet: Sheet | None = None
    labels: Any = None
    """The row labels of a pandas object."""
    ordered: bool = True
    """False where the columns are the keys of dictionaries, whose order means nothing."""
    has_weights: bool = False
    """Whether the last column holds weights that were given apart from the data."""

    @property
    def names(self) -> list[str]:
        return self.header or [f"x{j}" for j in range(1, len(self.cells) + 1)]

    def row_label(self, row: int) -> str:
        return f"{self.sheet.path}, row {self.sheet.lines[row]}" if self.sheet else f"row {row + 1}"

    def _is_weights(self, column: int) -> bool:
        return self.has_weights and column == len(self.cells) - 1

    def cell_label(self, row: int, column: int) -> str:
        if self._is_weights(column):
            return f"weight {row + 1}"
        return f"{self.row_label(row)}, column {column + 1} ({self.names[column]})"

    def _index_columns(self) -> int:
        """Count the unnamed columns at the left that label the rows, with text or whole numbers."""
        for j, name in enumerate(self.names):
            if not _UNNAMED.fullmatch(name):
                return j
            if any(looks_numeric(text) and not text.isdecimal() for text in map(str, self.cells[j])):
                return j
        return 0

    def find(self, wanted: Sequence[object]) -> list[int]:
        """The places of columns. Letter case matters only where it has to."""
        places = []
        for name in map(name_of, wanted):
            exact = [j for j, own in enumerate(self.names) if own == name]
            found = exact or [j for j, own in enumerate(self.names) if own.casefold() == name.casefold()]
            if not found:
                raise unknown("column", name, self.names)
            if len(found) > 1 or found[0] in places:
                raise ChristoffelError(f"the column {name!r} is repeated")
            places += found
        return places

    def chosen(self, columns: object, weights: object) -> list[int]:
        if columns is not None:
            return self.find(listed(columns, self.names, "the columns"))
        first = self._index_columns()
        names = self.names[first:]
        if "" in names:
            raise ChristoffelError(
                f"column {first + names.index('') + 1} has no name; name it, or choose the others "
                "with columns= (--columns). If a file has a title and no header, pass header=0 (--header)"
            )
        left_out = self.find([weights]) if isinstance(weights, str) else []
        return [j for j in self.find(names) if j not in left_out]

    def places(self, variables: Sequence[str]) -> list[int]:
        """Where the variables are: by name if there is a header, and otherwise in order."""
        if not self.header and len(self.cells) != len(variables):
            raise ChristoffelError(f"there are {len(self.cells)} columns for {len(variables)} variables")
        return self.find(variables) if self.header else list(range(len(variables)))

    def places_like(self, samples: "Table", own: list[int], variables: Names) -> list[int]:
        """The same where the variables came from the columns `own` of samples, perhaps with other names."""
        names = [samples.names[j] for j in own]
        if not self.header and len(self.cells) == len(samples.cells):
            return own
        alike = (
            self.header
            and samples.header
            and {n.casefold() for n in names} <= {n.casefold() for n in self.header}
        )
        return self.places(names if alike else variables)

    def numbers(
        self,
        columns: Sequence[int],
        mark: str = ".",
        *,
        rows: Sequence[int] | None = None,
        advise: bool = False,
    ) -> list[list[fmpq]]:
        """Read columns as exact numbers. With `advise`, an error names the options of `empirical` that help."""
        return [self._column(j, mark, rows, advise) for j in progress(columns, "reading")]

    def _column(self, column: int, mark: str, rows: Sequence[int] | None, advise: bool) -> list[fmpq]:
        cells = self.cells[column]
        in_file = self.sheet is not None and not self._is_weights(column)
        values: list[fmpq] = []
        for row in range(len(cells)) if rows is None else rows:
            cell = cells[row]
            try:
                values.append(cell_number(cell, mark if in_file else None))
            except ChristoffelError as error:
                cause, advice = str(error), ""
                if is_missing(cell):
                    shown = repr(str(cell)) if isinstance(cell, str) else str(cell)
                    cause = "the cell is empty" if shown == "''" else f"{shown} is a missing value"
                    advice = '. To leave out such rows, pass missing="drop" (--missing drop)'
                elif isinstance(cell, str) and not values:
                    advice = ". To leave out a column, give columns= (--columns)"
                    if in_file:
                        advice += (
                            "; to leave out a title or units, give the header's row as header= (--header)"
                        )
                raise type(error)(
                    f"{self.cell_label(row, column)}: {cause}{advice if advise else ''}"
                ) from None
        return values

    def decimal_mark(self, columns: Sequence[int], given: object) -> str:
        if given not in (None, ".", ","):
            raise ChristoffelError(f'the decimal mark is "." or ",", not {given!r}')
        if given or self.sheet is None:
            return str(given or ".")
        return self.sheet.decimal_mark([j for j in columns if not self._is_weights(j)])


def read_table(data: Any, separator: str | None = None, header: object = None) -> Table:
    if isinstance(data, str | os.PathLike):
        sheet = read_sheet(data, separator, header)
        return Table(sheet.header, list(zip(*sheet.rows)), sheet)
    names, cells = columns_of(data)
    is_frame = hasattr(data, "columns") or isinstance(data, np.ndarray)
    labelled = next(iter(data.values()), None) if isinstance(data, Mapping) else data
    return Table(names, cells, labels=index_of(labelled), ordered=is_frame or names is None)
