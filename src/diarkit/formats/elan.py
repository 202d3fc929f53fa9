"""ELAN's annotation format (EAF), through pympi. Its times are whole milliseconds.

Every annotation on a top-level tier is speech, also an empty one. Dependent tiers are ignored.
"""

import mimetypes
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np
from pympi.Elan import Eaf, to_string

from diarkit.core.intervals import speaker_spans
from diarkit.core.turns import Diarization, Seconds
from diarkit.formats.names import recording_id
from diarkit.formats.tiers import Mark, from_marks
from diarkit.runtime.reading import reading


def read(path: Path, media: str = "") -> dict[str, Diarization]:
    """Times are those of the linked file that is called `media`, or else of the first sound."""
    with reading(path, "ELAN"):
        document = Eaf(path.absolute(), suppress_version_warning=True)
        marks = list(_marks(document, _origin(document, media)))
    return {"": Diarization("", from_marks(path, marks))}


def _origin(document: Eaf, media: str) -> Seconds:
    """Where in the linked file the annotation's clock starts."""

    def fit(linked: dict[str, str]) -> tuple[bool, ...]:
        file = Path(unquote(linked.get("MEDIA_URL", "")))
        sound = linked.get("MIME_TYPE", "").startswith("audio")
        return file.name == Path(media).name, recording_id(file) == recording_id(Path(media)), sound

    linked: dict[str, str] = max(document.media_descriptors, key=fit, default={})
    return int(linked.get("TIME_ORIGIN", 0)) / 1000


def _marks(document: Eaf, origin: Seconds) -> Iterator[Mark]:
    for tier, (annotations, _, about, _) in document.tiers.items():
        if annotations and not about.get("PARENT_REF"):
            slots = list(dict.fromkeys(slot for each in annotations.values() for slot in each[:2]))
            times = np.array([document.timeslots[slot] for slot in slots], float)
            # As in ELAN, unaligned slots are spread evenly between their neighbours.
            aligned = np.flatnonzero(~np.isnan(times))
            times = np.interp(range(len(slots)), aligned, times[aligned]) / 1000 + origin
            at = dict(zip(slots, times.round(3).tolist(), strict=True))
            for start, end, label, _ in annotations.values():
                yield Mark(at[start], at[end], label, about.get("PARTICIPANT") or tier)


def dumps(diarization: Diarization, media: Path | None = None, folder: Path | None = None) -> str:
    """`folder` is where the file will be, from which ELAN finds `media` after both have moved."""
    document = Eaf(author="diarkit")
    document.adocument["DATE"] = "1970-01-01T00:00:00Z"  # the same turns give the same bytes
    document.header["TIME_UNITS"] = "milliseconds"
    document.remove_tier("default")
    if media:
        document.add_linked_file(*_link(media, folder))
    for name, spans in speaker_spans(diarization).items():
        document.add_tier(name, part=name)
        for start, end in spans.tolist():
            document.add_annotation(name, round(start * 1000), round(end * 1000), name)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{to_string(document)}'


def _link(media: Path, folder: Path | None) -> tuple[str, str | None, str]:
    """Its address, its relative address and its type."""
    media, relative = Path(os.path.abspath(media)), None  # noqa: PTH100 (links stay)
    with suppress(ValueError):  # another drive
        path = Path(os.path.relpath(media, folder or media.parent)).as_posix()
        relative = quote(os.fsencode(path if path.startswith("../") else f"./{path}"))
    kind = Eaf.MIMES.get(media.suffix[1:].lower()) or mimetypes.guess_type(media.name)[0]
    return media.as_uri(), relative, kind or "audio/*"
