"""Variables and parameters. Inside the package they are their names; users get their own Symbols back."""

import numbers
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np
import sympy

from ..errors import ChristoffelError, shorten, unknown

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NAME = rf"[^\W\d{SUPERSCRIPTS}][^\W{SUPERSCRIPTS}]*"
KEYWORDS = frozenset({"and", "or", "not", "true", "false"})

Names = tuple[str, ...]
Symbols = Mapping[str, sympy.Symbol]


def name_of(item: object) -> str:
    if isinstance(item, sympy.Symbol):
        return str(item.name)
    if isinstance(item, str):
        return str(item)
    raise ChristoffelError(f"a name must be text or a sympy Symbol, not {shorten(repr(item))}")


def is_name(text: str) -> bool:
    return re.fullmatch(NAME, text) is not None and text.lower() not in KEYWORDS


def is_collection(value: object) -> bool:
    if isinstance(value, sympy.MatrixBase):
        return True
    return not isinstance(value, str | bytes | sympy.Expr) and np.iterable(value)


def is_frame(value: object) -> bool:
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
        labels = [label for label, _ in values.items()]
        if not are_positions(labels):
            return (
                list(zip(labels, sequence(values, "a Series")))
                if hasattr(values, "to_numpy")
                else list(values.items())
            )
        if labels != sorted(labels):
            raise ChristoffelError(
                f"the index {shorten(str(labels))} is out of order, so the order of the entries is unclear; "
                "label them with the variables, or use .sort_index() or .to_numpy()"
            )
        return None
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


def _items(names: object, what: str) -> list[Any]:
    if isinstance(names, str):
        return names.replace(",", " ").split()
    return [names] if isinstance(names, sympy.Symbol) else sequence(names, what)


def check_distinct(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ChristoffelError(f"the name {name!r} is repeated in {what}")


def check_one_symbol_per_name(symbols: Iterable[sympy.Symbol]) -> None:
    """Symbols are matched by name, but a Dummy exists to differ from all others, so it must not share one."""
    first: dict[str, sympy.Symbol] = {}
    for symbol in symbols:
        other = first.setdefault(symbol.name, symbol)
        if other != symbol and (isinstance(symbol, sympy.Dummy) or isinstance(other, sympy.Dummy)):
            raise ChristoffelError(
                f"a Dummy has the name {symbol.name}, and so has another symbol. Symbols are matched by name, "
                "so give it a name of its own"
            )


def declare(names: object, what: str, used_in: Iterable[object] = ()) -> dict[str, sympy.Symbol]:
    """Symbols for newly declared names, taken from the sympy objects `used_in` where these have them."""
    items = [] if names is None else _items(names, what)
    check_distinct(map(name_of, items), what)
    for item in items:
        if not name_of(item).strip() or (isinstance(item, str) and not is_name(item)):
            raise ChristoffelError(
                f"{shorten(repr(item))} in {what} is not a name: use letters, digits and _, "
                "start with a letter, and avoid and, or, not, true and false"
            )
    own = {
        symbol.name: symbol
        for value in used_in
        if isinstance(value, sympy.Basic)
        for symbol in sorted(value.atoms(sympy.Symbol), key=sympy.srepr)
    }
    return {name_of(i): own.get(i, sympy.Symbol(i)) if isinstance(i, str) else i for i in items}


def listed(names: object, known: Collection[str], what: str) -> list[Any]:
    """Text is split into names, unless it is a known name with spaces."""
    return [names] if isinstance(names, str) and names in known else _items(names, what)


def select(names: object, known: Collection[str], what: str) -> Names:
    """Some of the known names, in the order given."""
    chosen = tuple(lookup(item, known, "variable") for item in listed(names, known, what))
    check_distinct(chosen, what)
    return chosen


def lookup(item: object, known: Collection[str], what: str) -> str:
    if (name := name_of(item)) not in known:
        raise unknown(what, name, known)
    return name


def by_name(values: Any, known: Collection[str], what: str) -> dict[str, Any]:
    """Return the entries of a mapping or another labelled container, keyed by known names."""
    given = labelled(values, known)
    if given is None:
        raise ChristoffelError(
            f"expected a mapping from each {what} to its value, not {shorten(repr(values))}"
        )
    pairs = [(lookup(key, known, what), value) for key, value in given]
    check_distinct((name for name, _ in pairs), "the mapping")
    return dict(pairs)


def in_order(values: Any, names: Sequence[str], what: str, default: object = None) -> list[Any]:
    """Return one value for each name, by label where there are labels and otherwise by position."""
    if labelled(values, names) is not None:
        given = by_name(values, dict.fromkeys(names), "variable")
        missing = [name for name in names if name not in given]
        if missing and default is None:
            raise ChristoffelError(f"{what} has no value for {shorten(', '.join(missing))}")
        return [given.get(name, default) for name in names]
    if is_frame(values):
        items = [values[label] for label in values.columns]
    else:
        items = sequence(values, what) if is_collection(values) else [values]
    if len(items) != len(names):
        raise ChristoffelError(
            f"{what} has {len(items)} entries, but needs {len(names)}: one for each of {shorten(', '.join(names))}"
        )
    return items


def fresh(name: str, taken: Collection[str]) -> str:
    """The name, with a number after it if it is taken."""
    candidate, count = name, 0
    while candidate in taken:
        count += 1
        candidate = f"{name}{count}"
    return candidate
