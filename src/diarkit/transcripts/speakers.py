"""Giving each cue and word a speaker: the one who talks most during it, or else the nearest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from diarkit.errors import warn
from diarkit.formats.names import one_line
from diarkit.intervals import as_spans, distance, speaker_spans, time_within
from diarkit.transcripts.cues import Cue, Word
from diarkit.turns import Diarization


def assign(cues: Sequence[Cue], diarization: Diarization) -> tuple[Cue, ...]:
    names = iter(_speakers(cues, diarization))
    parts: list[Cue] = []
    for cue in cues:
        speaker = next(names)
        words = tuple(replace(word, speaker=next(names)) for word in cue.words)
        parts += _split(replace(cue, speaker=speaker, words=words))
    return tuple(parts)


def _speakers(cues: Sequence[Cue], diarization: Diarization) -> list[str]:
    """A name for the first cue, for each of its words, for the second cue, and so on."""
    items: list[Cue | Word] = []
    for cue in cues:
        items += [cue, *cue.words]
    windows = as_spans([(item.start, item.end) for item in items])
    sizes = np.array([1 + len(cue.words) for cue in cues], int)
    own_cue = np.repeat(sizes.cumsum() - sizes, sizes)
    best, chosen = np.full(len(windows), -np.inf), np.zeros(len(windows), int)
    for index, spans in enumerate(speaker_spans(diarization).values()):
        heard = time_within(spans, windows).round(3)
        fit = np.where(heard > 0, heard, -distance(spans, windows.mean(axis=1)))
        fit += 1e-9 * heard[own_cue]  # a word said in overlap stays with its sentence
        chosen[fit > best] = index
        best = np.maximum(best, fit)
    if 2 * np.count_nonzero(best < 0) > len(best):
        warn("most of the transcript is where nobody talks; are the turns of the same recording?")
    names = [one_line(name) for name in diarization.speakers]
    return [names[index] for index in chosen]


def _split(cue: Cue) -> Iterator[Cue]:
    """Cut the cue's own text where the speaker changes, so that the parts join up to it again."""
    cuts = _cuts(cue)
    if not cuts:
        voices = {word.speaker for word in cue.words}
        yield replace(cue, speaker=voices.pop()) if len(voices) == 1 else cue
        return
    for (first, left), (last, right) in pairwise([(0, 0), *cuts, (len(cue.words), len(cue.text))]):
        words = cue.words[first:last]
        start = words[0].start if first else min(cue.start, words[0].start)
        end = max(cue.end if last == len(cue.words) else 0, *(word.end for word in words))
        yield Cue(start, end, cue.text[left:right], words[0].speaker, words, cue.original)


def _cuts(cue: Cue) -> list[tuple[int, int]]:
    """The word, and the character of the text, at which each new speaker starts."""
    cuts, first, searched = [], 0, 0
    for number, word in enumerate(cue.words):
        spelling = word.text.strip()
        found = cue.text.find(spelling, searched)
        if found < 0 or not spelling:  # the text was edited, and this word has no place in it
            continue
        if searched and word.speaker != cue.words[first].speaker:
            space = cue.text.rfind(" ", searched, found)  # an opening quote goes with its word
            cuts.append((first := number, space if space >= 0 else found))
        searched = found + len(spelling)
    return cuts
