"""The file of enrolled people: versioned JSON that holds their names and clips of their speech.

It stores sound and not embeddings, so it outlives any voice model.
"""

from pathlib import Path
from typing import Literal

import msgspec

from diarkit.runtime.files import replacing
from diarkit.runtime.reading import check_size, read_text, reading

Enrolled = dict[str, list[bytes]]  # 16 kHz mono FLAC; base64 in the file


class Stored(msgspec.Struct):
    format: Literal["diarkit voices"]
    version: Literal[1]
    people: Enrolled


def read(path: Path) -> Enrolled:
    with reading(path, "as a file of voices"):
        return msgspec.json.decode(read_text(path), type=Stored).people


def write(people: Enrolled, path: Path) -> None:
    text = msgspec.json.format(msgspec.json.encode(Stored("diarkit voices", 1, people))) + b"\n"
    check_size(path, len(text))  # or it could not be read again
    with replacing(path, private=True) as draft:
        draft.write_bytes(text)
