"""Scoring files and folders of turns, recording by recording."""

from diarkit.core.turns import Seconds
from diarkit.runtime.progress import Progress
from diarkit.scoring import Scores, check_durations
from diarkit.scoring.measures import measure
from diarkit.scoring.timeline import Timeline
from diarkit.tasks.evaluation.corpus import Corpus, Regions, Source, pair_up, read_regions


def score(
    reference: Source,
    hypothesis: Source,
    *,
    collar: Seconds = 0.0,
    skip_overlap: bool = False,
    uem: Regions | None = None,
    tolerance: Seconds = 0.5,
    progress: Progress | None = None,
) -> Scores:
    """Score each recording. A side is a Diarization, a file, a folder, or a list of those.

    `collar` is left out on each side of every reference boundary. `uem` is a file, a folder or
    spans by id, and limits scoring to them. Changes of speaker match within `tolerance`.
    `progress` is called after each recording, with its id and the fraction done.
    """
    check_durations(collar=collar, tolerance=tolerance)
    ours, theirs = Corpus().add(reference), Corpus().add(hypothesis)
    regions = None if uem is None else read_regions(uem)
    names = pair_up(ours, theirs, regions)
    files = {}
    for name in names:
        within, excluded = (regions or {}).get(name), ours.excluded.get(name, ())
        timeline = Timeline(ours[name], theirs[name], collar, skip_overlap, within, excluded)
        files[name] = measure(timeline, tolerance)
        if progress:
            progress(name, len(files) / len(names))
    return Scores(files)
