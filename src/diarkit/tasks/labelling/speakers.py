"""Giving each cue and word a speaker: the one who talks most during it, or else the nearest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from diarkit.core.intervals import Spans, as_spans, distance, speaker_spans, time_within
from diarkit.core.turns import Diarization
from diarkit.errors import warn
from diarkit.formats.names import one_line
from diarkit.formats.transcripts.cues import Cue, Word
from diarkit.tasks.labelling.alignment import Gap, gaps

MISTIMED = 1.0  # seconds by which a recogniser may miss a word


def assign(cues: Sequence[Cue], diarization: Diarization) -> tuple[Cue, ...]:
    talk = speaker_spans(diarization.renamed({n: one_line(n) for n in diarization.speakers}))
    names = iter(_speakers(cues, talk))
    parts: list[Cue] = []
    for cue in cues:
        speaker = next(names)
        words = [replace(word, speaker=next(names)) for word in cue.words]
        voices = {word.speaker for word in words}
        if len(voices) > 1:
            before = gaps(cue.text, [word.text for word in words])
            parts += _split(replace(cue, words=_with_sentences(words, before, talk)), before)
        else:
            parts.append(replace(cue, speaker=next(iter(voices), speaker), words=tuple(words)))
    return tuple(parts)


def _speakers(cues: Sequence[Cue], talk: dict[str, Spans]) -> list[str]:
    """A name for the first cue, for each of its words, for the second cue, and so on."""
    items: list[Cue | Word] = []
    for cue in cues:
        items += [cue, *cue.words]
    windows = as_spans([(item.start, item.end) for item in items])
    sizes = np.array([1 + len(cue.words) for cue in cues], int)
    own_cue = np.repeat(sizes.cumsum() - sizes, sizes)
    best, chosen = np.full(len(windows), -np.inf), np.zeros(len(windows), int)
    for index, spans in enumerate(talk.values()):
        heard = time_within(spans, windows).round(3)
        fit = np.where(heard > 0, heard, -distance(spans, windows.mean(axis=1)))
        fit += 1e-9 * heard[own_cue]  # a word said in overlap stays with its sentence
        chosen[fit > best] = index
        best = np.maximum(best, fit)
    if 2 * np.count_nonzero(best < 0) > len(best):
        warn("most of the transcript is where nobody talks; are the turns of the same recording?")
    names = list(talk)
    return [names[index] for index in chosen]


def _with_sentences(
    words: list[Word], before: dict[int, Gap], talk: dict[str, Spans]
) -> tuple[Word, ...]:
    """A sentence's first or last word goes with the rest, if their speaker talks close by."""
    stops = {number for number, gap in before.items() if gap.ends_sentence}
    for first, end in pairwise(sorted({0, *stops, len(words)}) if stops else []):
        if end - first > 1:
            edges = [(first, first + 1), (end - 1, end - 2)][: 1 + (end in stops)]
            for edge, inner in edges:
                word, speaker = words[edge], words[inner].speaker
                if word.speaker != speaker and (
                    distance(talk[speaker], [word.start, word.end]).min() < MISTIMED
                ):
                    words[edge] = replace(word, speaker=speaker)
    return tuple(words)


def _split(cue: Cue, before: dict[int, Gap]) -> Iterator[Cue]:
    """Cut the cue's own text where the speaker changes, so that the parts join up to it again."""
    placed = [number for number in before if number < len(cue.words)] or [len(cue.words) // 2]
    heads = [next(run) for _, run in groupby(placed, lambda number: cue.words[number].speaker)]
    cuts = [(0, 0), *((head, before[head].cut) for head in heads[1:])]
    cuts.append((len(cue.words), len(cue.text)))
    for head, ((first, left), (last, right)) in zip(heads, pairwise(cuts), strict=True):
        words = cue.words[first:last]
        start = words[0].start if first else min(cue.start, words[0].start)
        end = max(cue.end if last == len(cue.words) else 0, *(word.end for word in words))
        yield Cue(start, end, cue.text[left:right], cue.words[head].speaker, words, cue.original)
