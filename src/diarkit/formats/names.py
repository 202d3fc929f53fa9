"""Names of recordings and speakers, made safe to write on a line or in a field."""

import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import quote

from diarkit.files import PathLike


def one_line(name: str) -> str:
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", " ", name).strip() or "_"


def one_field(name: str) -> str:
    return re.sub(r"\s", "_", one_line(name))


def as_id(name: str) -> str:
    """One spelling for each recording, whichever system saved its accents."""
    name = re.sub("[\udc80-\udcff]", lambda byte: quote(os.fsencode(byte[0])), name)
    name = one_field(unicodedata.normalize("NFC", name))
    return re.sub("^[;#]", "_", name)  # which would start a comment


def recording_id(path: PathLike) -> str:
    """The id of the recording in a file: its stem, as one valid RTTM field."""
    return as_id(Path(path).stem)
