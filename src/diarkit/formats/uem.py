"""NIST's Un-partitioned Evaluation Map, one region to a line: recording channel start end."""

from collections import defaultdict
from pathlib import Path

from diarkit.core.intervals import Spans, union
from diarkit.errors import DiarkitError
from diarkit.formats.names import as_id
from diarkit.formats.text import records, span


def read(path: Path) -> dict[str, Spans]:
    regions = defaultdict(list)
    for where, fields in records(path):
        if len(fields) != 4:
            raise DiarkitError(
                f"{where}: has {len(fields)} fields, where UEM has 4: recording channel start end"
            )
        regions[as_id(fields[0])].append(span(fields[2], fields[3], where))
    return {name: union(spans) for name, spans in regions.items()}
