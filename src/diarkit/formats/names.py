"""Names of recordings and speakers, made safe to write on a line or in a field."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from urllib.parse import quote

from diarkit.core.turns import Diarization

MAX_NAME_BYTES = 100


def one_line(name: str) -> str:
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", " ", name).strip() or "_"


def one_field(name: str) -> str:
    return re.sub(r"\s", "_", one_line(name))


def as_id(name: str) -> str:
    """One spelling for each recording, whichever system saved its accents."""
    name = re.sub("[\udc80-\udcff]", lambda byte: quote(os.fsencode(byte[0])), name)
    name = one_field(unicodedata.normalize("NFC", name))
    return re.sub("^[;#]", "_", name)  # which would start a comment


def one_spelling(turns: Diarization) -> Diarization:
    """A name that one system saved with composed accents, and another not, is one speaker."""
    first: dict[str, str] = {}
    names = {n: first.setdefault(unicodedata.normalize("NFC", n), n) for n in turns.speakers}
    return turns if len(first) == len(names) else turns.renamed(names)


def on_any_disk(name: str) -> str:
    """The same for file names that some file system takes for one."""
    return unicodedata.normalize("NFD", name.upper().casefold())


def safe_name(name: str) -> str:
    """Letters, accents, digits and hyphens of any script: never a path, an option or a dot file."""
    kept = "".join(
        letter if letter == "-" or unicodedata.category(letter)[0] in "LMN" else "_"
        for letter in unicodedata.normalize("NFC", name)
    )
    short = re.sub("_+", "_", kept).encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    return short.strip("_-") or "unnamed"


def numbered(name: str) -> Iterator[str]:
    return (name if number == 1 else f"{name}.{number}" for number in count(1))


def distinct(names: Iterable[str]) -> Iterator[str]:
    """Each file name, with a number if it would be an earlier one on some disk."""
    taken: set[str] = set()
    for name in names:
        yield (free := next(each for each in numbered(name) if on_any_disk(each) not in taken))
        taken.add(on_any_disk(free))


def recording_id(path: Path) -> str:
    """The id of the recording in a file: its stem, as one valid RTTM field."""
    return as_id(path.stem)


def recording_ids(path: Path) -> list[str]:
    """Every id that a recording can have, fullest first: x/talk.flac, x/talk, talk.flac, talk."""
    folders = Path(os.path.abspath(path)).parent.parts  # noqa: PTH100 (links stay)
    return [
        as_id("/".join([*folders[first:], name]))
        for first in range(1, len(folders) + 1)
        for name in (path.name, path.stem)
    ]


def among_names(labels: Iterable[str]) -> set[str]:
    """The labels that look like names: one word, or a few that are capitalised or recur."""
    names = set()
    for label, uses in Counter(labels).items():
        words = re.sub(r"\(.*?\)", "", label).split()
        if 1 <= len(words) <= 5 and not re.search(r"[!?…]|\w{5}\.$", label):
            capitalised = not (words[0][0].islower() or words[-1][0].islower())
            if capitalised or uses > 1 or len(words) == 1 or label[-1].isdigit():
                names.add(label)
    return names
