"""What diarkit raises and warns. Messages are one line, written for the person who ran it."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class DiarkitError(Exception):
    """An input, setting or output that cannot be used."""


class DiarkitWarning(UserWarning):
    """The result stands, but there is something to know about it."""


class FailureWarning(DiarkitWarning):
    """One of many files was not done. The others are, and a command then ends with status 1."""


def warn(message: str) -> None:
    warnings.warn(message, DiarkitWarning, stacklevel=2)


def fail(path: object, cause: object) -> None:
    message = str(cause) if str(cause).startswith(str(path)) else f"{path}: {cause}"
    warnings.warn(message, FailureWarning, stacklevel=2)


@contextmanager
def attempting(path: object) -> Iterator[None]:
    """Let a bad file cost only itself."""
    try:
        yield
    except DiarkitError as error:
        fail(path, error)


def missing_extra(feature: str, extra: str) -> DiarkitError:
    return DiarkitError(f'{feature} needs an extra: in diarkit\'s folder, pip install ".[{extra}]"')


def listing(names: Iterable[object], most: int = 5) -> str:
    """Names for a one-line message."""
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + more
