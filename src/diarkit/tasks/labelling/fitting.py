"""Subtitles that fit: cues are halved until they are short enough, and then broken into lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from diarkit.core.turns import Seconds
from diarkit.formats.transcripts.cues import Cue
from diarkit.tasks.labelling.alignment import gaps

MOST_LINES = 2
# A line may break after a space, or between two characters of Chinese or Japanese.
BREAK = re.compile(r"(?<= )|(?<=[\u3001-\u9fff\uff01-\uff1f])(?=[\u3041-\u30fb\u3400-\u9fff])")
PUNCTUATION = re.compile(r"[^\w\s] ?$")


@dataclass(frozen=True)
class Fit:
    line_length: float  # characters
    duration: Seconds
    name_shown: bool  # as "Name: ", on the first line

    def cues(self, cue: Cue) -> Iterator[Cue]:
        """A cue that fits already is kept whole, with its styling."""
        lead = (len(cue.speaker) + 2) * self.name_shown
        widths = map(len, (" " * lead + cue.text.strip()).split("\n"))
        text = re.sub(r"[ \t\n]+", " ", cue.text.strip())
        if not text or (max(widths) <= self.line_length and cue.end - cue.start <= self.duration):
            yield cue
            return
        edges = sorted({0, *(found.start() for found in BREAK.finditer(text)), len(text)})
        starts, ends = _times(cue, text, edges)

        def halves(first: int, last: int) -> Iterator[Cue]:
            lines = self._lines(text, edges[first : last + 1], lead)
            start, end = starts[first], max(starts[first], ends[last])
            if last - first > 1 and (len(lines) > MOST_LINES or end - start > self.duration):
                middle = first + _best_cut(text, edges[first : last + 1])
                yield from (*halves(first, middle), *halves(middle, last))
                return
            words = tuple(word for word in cue.words if start <= word.start < end)
            end = min(end, start + self.duration)
            yield replace(
                cue, start=start, end=end, text="\n".join(lines), words=words, original=None
            )

        yield from halves(0, len(edges) - 1)

    def _lines(self, text: str, edges: list[int], lead: int) -> list[str]:
        lines = [""]
        for word in (text[left:right] for left, right in pairwise(edges)):
            if lines[-1] and lead + len(lines[-1] + word.rstrip()) > self.line_length:
                lines, lead = [*lines, ""], 0
            lines[-1] += word
        return [line.rstrip() for line in lines]


def _times(cue: Cue, text: str, edges: list[int]) -> tuple[list[Seconds], list[Seconds]]:
    """When what follows each edge starts, and what precedes it ends. Between timed words, and
    without any, time passes evenly with the characters.
    """
    anchors = [(0, cue.start, cue.start)]
    for number, gap in gaps(text, [word.text for word in cue.words]).items():
        if 0 < number < len(cue.words):
            at = gap.cut + text.startswith(" ", gap.cut)
            anchors.append((at, cue.words[number].start, cue.words[number - 1].end))
    places, starts, ends = np.transpose([*anchors, (len(text), cue.end, cue.end)])
    return np.interp(edges, places, starts).tolist(), np.interp(edges, places, ends).tolist()


def _best_cut(text: str, edges: list[int]) -> int:
    """The inner edge nearest to the middle, or one after punctuation that is not much further."""
    middle, length = (edges[0] + edges[-1]) / 2, edges[-1] - edges[0]

    def cost(index: int) -> float:
        pause = PUNCTUATION.search(text[edges[index - 1] : edges[index]])
        return abs(edges[index] - middle) / length - 0.3 * bool(pause)

    return min(range(1, len(edges) - 1), key=cost)
