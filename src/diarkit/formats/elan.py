"""ELAN's annotation format (EAF), through pympi. Its times are whole milliseconds.

Every annotation on a top-level tier is speech, also an empty one. Dependent tiers are ignored.
"""

from pathlib import Path

from pympi.Elan import Eaf, to_string

from diarkit.formats.text import reading
from diarkit.formats.tiers import Mark, from_marks
from diarkit.intervals import speaker_spans
from diarkit.turns import Diarization


def read(path: Path) -> dict[str, Diarization]:
    marks: list[Mark] = []
    with reading(path, "ELAN"):
        document = Eaf(path.absolute(), suppress_version_warning=True)
        for tier in document.get_tier_names():
            about = document.get_parameters_for_tier(tier)
            if not about.get("PARENT_REF"):
                for start, end, label in document.get_annotation_data_for_tier(tier):
                    marks.append((about.get("PARTICIPANT") or tier, start / 1e3, end / 1e3, label))
    return from_marks(path, marks)


def dumps(diarization: Diarization) -> str:
    document = Eaf(author="diarkit")
    document.adocument["DATE"] = "1970-01-01T00:00:00Z"  # the same turns give the same bytes
    document.header["TIME_UNITS"] = "milliseconds"
    document.remove_tier("default")
    for name, spans in speaker_spans(diarization).items():
        document.add_tier(name, part=name)
        for start, end in spans.tolist():
            document.add_annotation(name, round(start * 1000), round(end * 1000), name)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{to_string(document)}'
