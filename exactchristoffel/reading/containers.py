"""Lists, mappings and labelled containers, whose entries are matched to names."""

import numbers
from collections.abc import Collection, Iterable, Mapping, Set
from typing import Any

import numpy as np
import sympy

from ..algebra.names import check_distinct
from ..errors import ChristoffelError, shorten


def is_collection(value: object) -> bool:
    """Decide whether a value holds several entries. Text and sympy expressions count as single values."""
    if isinstance(value, sympy.MatrixBase):
        return True
    return not isinstance(value, str | bytes | sympy.Expr) and np.iterable(value)


def is_frame(value: object) -> bool:
    """Decide whether a value is a data frame, without importing any library of data frames."""
    return hasattr(value, "columns") and hasattr(value, "to_numpy")


def sequence(value: Any, what: str) -> list[Any]:
    """Return the items of an ordered collection. Those of a matrix or a data frame are its rows."""
    if isinstance(value, sympy.MatrixBase) and 1 not in value.shape:
        return list(value.tolist())
    if is_frame(value):
        labels = list(value.columns)
        check_distinct(map(str, labels), "the columns")
        rows = zip(*(sequence(value[label], what) for label in labels))
        return list(rows) if are_positions(labels) else [dict(zip(labels, row)) for row in rows]
    if isinstance(value, np.matrix):
        value = np.asarray(value)
    elif getattr(getattr(value, "dtype", None), "kind", None) == "f" and hasattr(value, "to_numpy"):
        value = value.to_numpy()  # Iterating over a Series would widen float32, and change its decimals.
    if not isinstance(value, str | bytes | Mapping | Set):
        try:
            return list(value)
        except TypeError:
            pass
    raise ChristoffelError(f"{what} must be a list, not {shorten(repr(value))}")


def are_positions(labels: Iterable[object]) -> bool:
    """Decide whether pandas labels only count the entries, as the default index does."""
    return all(isinstance(label, numbers.Integral) for label in labels)


def labelled(values: Any, names: Collection[str], *, whole: bool = False) -> list[tuple[Any, Any]] | None:
    """Return the labels of a container with their entries, or None if the entries go by position.

    Mappings, Series and the columns of data frames have labels. So have named tuples and numpy's
    records, unless none of their fields is among the names. A record that has all the names
    is cut down to them, unless the `whole` of it is asked for.
    """
    if isinstance(values, Mapping):
        return list(values.items())
    if is_frame(values):
        labels = list(values.columns)
        return None if are_positions(labels) else [(label, values[label]) for label in labels]
    if hasattr(values, "items"):
        return _labelled_series(values)
    return _labelled_record(values, names, whole)


def _labelled_series(series: Any) -> list[tuple[Any, Any]] | None:
    """Return the labels of a Series with their entries, or None if its index only counts them."""
    labels = [label for label, _ in series.items()]
    if are_positions(labels):
        if labels != sorted(labels):
            raise ChristoffelError(
                f"the index {shorten(str(labels))} is out of order, so the order of the entries is unclear; "
                "label them with the variables, or use .sort_index() or .to_numpy()"
            )
        return None
    if hasattr(series, "to_numpy"):
        return list(zip(labels, sequence(series, "a Series")))
    return list(series.items())


def _labelled_record(values: Any, names: Collection[str], whole: bool) -> list[tuple[Any, Any]] | None:
    """Return the fields of a named tuple or a numpy record with their entries, if any is among the names."""
    if isinstance(values, tuple) and hasattr(values, "_fields"):
        fields = dict(zip(values._fields, values))
    elif isinstance(values, np.ndarray | np.void) and values.dtype.names:
        fields = {field: np.asarray(values)[field][()] for field in values.dtype.names}
    else:
        return None
    if not whole and all(name in fields for name in names):
        return [(name, fields[name]) for name in names]  # A record may hold more, such as its row's index.
    if {field.casefold() for field in fields}.isdisjoint(name.casefold() for name in names):
        return None
    return list(fields.items())
