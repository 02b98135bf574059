"""Size limits and progress bars, which every layer uses."""

import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import TypeVar

from tqdm import tqdm

from .errors import ChristoffelError, LimitError, unknown

T = TypeVar("T")

DEFAULT_LIMITS = MappingProxyType(
    {
        "nesting": 100,
        "depth": 200,
        "degree": 1_000,
        "digits": 1_000_000,
        "terms": 1_000_000,
        "megabytes": 4_000,
        "rows": 2_500,
        "pieces": 5_000,
        "vertices": 5_000,
    }
)
_limits: ContextVar[Mapping[str, int]] = ContextVar("limits", default=DEFAULT_LIMITS)


@contextmanager
def limits(**changes: int) -> Iterator[None]:
    """Change size limits inside a `with` block.

    A job that would pass a limit raises a `LimitError`, which names the limit and the size asked for.

    Args:
        **changes: A positive integer for each limit to change. The limits are `nesting`, `depth`, `degree`,
            `digits`, `terms`, `megabytes`, `rows`, `pieces` and `vertices`.

    >>> import exactchristoffel as ec
    >>> with ec.limits(degree=5000):
    ...     ec.measure("x", support="0 <= x <= 1", density="x^2000").mass
    1/2001
    """
    for name, value in changes.items():
        if name not in DEFAULT_LIMITS:
            raise unknown("limit", name, DEFAULT_LIMITS)
        if not isinstance(value, int) or value < 1:
            raise ChristoffelError(f"the limit {name} must be a positive integer, not {value!r}")
    token = _limits.set({**_limits.get(), **changes})
    try:
        yield
    finally:
        _limits.reset(token)


def current_limits() -> dict[str, int]:
    return dict(_limits.get())


def limit(name: str) -> int:
    """Return the value of the named limit that is in force."""
    return _limits.get()[name]


def check_limit(name: str, size: int, what: str) -> None:
    """Refuse `what` if its size passes the named limit."""
    if size > limit(name):
        asked = f"{size:,}" if size < 10**18 else f"about 10^{size.bit_length() * 30103 // 100000}"
        raise LimitError(
            f"{what} is too large: it asks for {name} = {asked} and the limit is {limit(name):,}. "
            f"Raise it with `with ec.limits({name}=N):` or --limit {name}=N"
        )


class _Bar(tqdm):
    """A bar that leaves the host program alone, and starts no thread."""

    monitor_interval = 0


# tqdm's own lock is one of multiprocessing, and making it would fix the start method of the process.
_Bar.set_lock(threading.RLock())


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Return the items, with a bar on a terminal's standard error once they have taken a second."""
    try:
        on_terminal = sys.stderr.isatty()
    except (AttributeError, ValueError):  # It is None, a bare writer, or closed.
        on_terminal = False
    if not on_terminal:
        return items
    return _Bar(items, desc=label, total=total, delay=1, leave=False, miniters=1)
