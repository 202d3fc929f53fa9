"""What diarkit raises and warns. Messages are one line, written for the person who ran it."""

import warnings


class DiarkitError(Exception):
    """An input, setting or output that cannot be used."""


class DiarkitWarning(UserWarning):
    """The result stands, but there is something to know about it."""


def warn(message: str) -> None:
    warnings.warn(message, DiarkitWarning, stacklevel=2)


def missing_extra(feature: str, extra: str) -> DiarkitError:
    return DiarkitError(f'{feature} needs an extra: in diarkit\'s folder, pip install ".[{extra}]"')
