"""One label for one person in many recordings. A wrong link is worse than a missed one."""

from collections.abc import Sequence
from itertools import count
from typing import Unpack

import numpy as np

from diarkit.config.layers import Options
from diarkit.config.settings import Settings
from diarkit.core.arrays import Floats
from diarkit.core.embeddings import Embeddings
from diarkit.core.turns import NUMBERED
from diarkit.errors import DiarkitError

LEAST_SECONDS = 3  # scraps of speech sound alike whoever speaks
STRANGER = 5  # the fifth nearest person; nearer ones may be the same on other microphones
PLENTY = 60  # seconds; a recording with more of a person has no larger say in their voice


class Linker:
    """Call it with each recording's speakers in turn. It returns their labels among all so far.

    It compares them with each person's mean embedding, so no label ever changes, and it holds one
    vector for each person. The threshold is that of `settings`, or of `Settings.load`'s options.
    """

    def __init__(self, settings: Settings | None = None, **options: Unpack[Options]) -> None:
        self._settings = (settings or Settings.load(**options)).link
        self._model = ""
        self._labels: list[str] = []
        self._rows: dict[str, int] = {}
        self._numbers = count(1)
        self._means: Floats = np.zeros((0, 0), np.float32)  # of length one, with rows to spare
        self._lengths: list[float] = []  # of the sums that they come from

    def __call__(self, speakers: Embeddings) -> dict[str, str]:
        """Speakers who have a name, and not a number, keep it."""
        self._make_room(speakers)
        labels = ["" if NUMBERED.fullmatch(name) else name for name in speakers.speakers]
        if self._labels and speakers.vectors.size:
            cosines = (self._means[: len(self._labels)] @ speakers.vectors.T).T
            # Those with most speech choose first, as nobody is two speakers of one recording.
            for speaker in np.argsort(-speakers.seconds, kind="stable"):
                if not labels[speaker] and speakers.seconds[speaker] >= LEAST_SECONDS:
                    match = self._match(cosines[speaker])
                    labels[speaker] = "" if match in labels else match
        new = (f"person_{number}" for number in self._numbers)
        unused = (label for label in new if label not in self._rows and label not in labels)
        labels = [label or next(unused) for label in labels]
        self.remember(speakers, labels)
        return dict(zip(speakers.speakers, labels, strict=True))

    def remember(self, speakers: Embeddings, labels: Sequence[str]) -> None:
        """Take in speakers whose labels are settled."""
        self._make_room(speakers)
        for label, seconds, vector in zip(labels, speakers.seconds, speakers.vectors, strict=True):
            if (row := self._rows.setdefault(label, len(self._labels))) == len(self._labels):
                self._labels.append(label)
                self._lengths.append(0)
            if seconds >= LEAST_SECONDS:
                total = self._lengths[row] * self._means[row] + min(seconds, PLENTY) * vector
                self._lengths[row] = float(np.linalg.norm(total))
                self._means[row] = total / (self._lengths[row] + 1e-12)

    def _match(self, cosines: Floats) -> str:
        """In a large archive, or on one telephone line, some stranger always sounds close."""
        best = cosines.argmax()
        stranger = np.partition(cosines, -STRANGER)[-STRANGER] if len(cosines) >= STRANGER else -1
        stands_out = 1 - cosines[best] <= self._settings.ratio * (1 - stranger)
        return (
            self._labels[best] if stands_out and cosines[best] >= self._settings.threshold else ""
        )

    def _make_room(self, speakers: Embeddings) -> None:
        self._model = self._model or speakers.model
        if speakers.model != self._model:
            raise DiarkitError(f"voices of {speakers.model} cannot be linked to {self._model}'s")
        (rows, width), needed = self._means.shape, len(self._labels) + len(speakers.speakers)
        more_rows = needed * 3 // 2 - rows if needed > rows else 0
        more_columns = max(speakers.vectors.shape[1] - width, 0)  # the first vectors tell how many
        if more_rows or more_columns:
            self._means = np.pad(self._means, ((0, more_rows), (0, more_columns)))
