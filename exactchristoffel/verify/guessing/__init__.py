"""From exact values at n = 0, 1, ... to a formula or a recurrence in n, which is confirmed but not proved."""

from .result import Guess
from .search import guess

__all__ = ["Guess", "guess"]
