"""Speaker embeddings as users get them: a table with a vector on each row."""

from collections.abc import Sequence
from dataclasses import dataclass

from diarkit.core.arrays import Doubles, Floats


@dataclass(frozen=True, eq=False)
class Embeddings:
    """A row for each speaker, or each turn. Only vectors of one `model` can be compared."""

    model: str
    recordings: Sequence[str]
    speakers: Sequence[str]
    starts: Doubles
    ends: Doubles
    seconds: Doubles  # of speech, without overlap
    vectors: Floats  # [rows, d], of length one; zero where there was nothing to hear
