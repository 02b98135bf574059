"""Arguments that are true or false."""

import numpy as np

from ..errors import ChristoffelError, shorten


def read_flag(value: object, name: str) -> bool:
    """Return a user's True or False. Text is refused, since Python would take "false" as true."""
    if not isinstance(value, int | np.bool_ | None) or value not in (True, False, None):
        raise ChristoffelError(f"{name} must be True or False, not {shorten(repr(value))}")
    return bool(value)
