"""New names for speakers, from OLD=NEW."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from diarkit.core.turns import Diarization, Turn
from diarkit.errors import DiarkitError, listing
from diarkit.formats.names import as_id


def new_names(renamings: Iterable[str], speakers: Collection[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for renaming in renamings:
        old, new = _parsed(renaming, speakers)
        if names.setdefault(old, new) != new:
            raise DiarkitError(f"{old} cannot be both {names[old]} and {new}")
    return names


def renamed(diarization: Diarization, names: dict[str, str]) -> Diarization:
    """Speakers who get one name are merged, and so are their turns where they overlap."""
    turns: list[Turn] = []
    latest: dict[str, int] = {}
    for turn in diarization.renamed(names).turns:
        index = latest.get(turn.speaker)
        if index is not None and turn.speaker in names.values() and turn.start < turns[index].end:
            turns[index] = replace(turns[index], end=max(turn.end, turns[index].end))
        else:
            latest[turn.speaker] = len(turns)
            turns.append(turn)
    merged = len(latest) < len(diarization.speakers)
    return Diarization(diarization.recording, turns, None if merged else diarization.runner_up)


def _parsed(renaming: str, speakers: Collection[str]) -> tuple[str, str]:
    """A name may hold = too. Spaces and _ are alike, as RTTM makes them."""
    known = {as_id(name): name for name in speakers} | {name: name for name in speakers}
    for at in reversed([at for at, letter in enumerate(renaming) if letter == "="]):
        old, new = renaming[:at].strip(), renaming[at + 1 :].strip()
        if new and (speaker := known.get(old) or known.get(as_id(old))):
            return speaker, new
    raise DiarkitError(
        f"{renaming!r} is not OLD=NEW, with OLD one of: {listing(sorted(speakers), 20)}"
    )
