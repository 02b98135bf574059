"""Variables and parameters. Inside the package they are their names; users get their own Symbols back."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import sympy

from ..errors import ChristoffelError

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NAME = rf"[^\W\d{SUPERSCRIPTS}][^\W{SUPERSCRIPTS}]*"
KEYWORDS = frozenset({"and", "or", "not", "true", "false"})

Names = tuple[str, ...]
Symbols = Mapping[str, sympy.Symbol]


def is_name(text: str) -> bool:
    """Decide whether the text can name a variable or a parameter in a typed formula."""
    return re.fullmatch(NAME, text) is not None and text.lower() not in KEYWORDS


def fresh(name: str, taken: Collection[str]) -> str:
    """Return the name, with a number after it if it is taken."""
    candidate, count = name, 0
    while candidate in taken:
        count += 1
        candidate = f"{name}{count}"
    return candidate


def check_distinct(names: Iterable[str], what: str) -> None:
    """Refuse a list of names in which one is repeated. `what` describes the list in the message."""
    for name, count in Counter(names).items():
        if count > 1:
            raise ChristoffelError(f"the name {name!r} is repeated in {what}")
