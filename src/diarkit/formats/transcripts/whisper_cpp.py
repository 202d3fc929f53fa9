"""whisper.cpp's "transcription", as Whisper's segments. Its "offsets" are in milliseconds.

Its tokens are parts of words, and even of characters, whose bytes it writes as they are.
"""

import json
import re
from collections.abc import Callable
from typing import Any

Entry = dict[str, Any]

SPECIAL = re.compile(r"\[_\w+\]|<\|\w+\|>")
REST_OF_CHARACTER = re.compile("[\udc80-\udcbf]")
# A space, or a character of a script without spaces, or the first of that character's bytes.
NEW_WORD = re.compile("[\\s\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\udce4-\udce9]")
SLACK = 1.0  # seconds


def as_segments(entries: list[Entry]) -> list[Entry]:
    segments = _joined(entries, lambda text: bool(REST_OF_CHARACTER.match(text)))
    for segment in segments:
        tokens = [t for t in segment.get("tokens", []) if not SPECIAL.fullmatch(t["text"])]
        words = _joined(tokens, lambda text: not NEW_WORD.match(text))
        starts = [word["start"] for word in words if "start" in word]
        # With speech detection on, it times tokens as if the pauses had been cut out.
        if starts and segment["start"] - SLACK <= min(starts) <= segment["end"]:
            segment["words"] = [
                {"word": word["text"], "start": word.get("start"), "end": word.get("end")}
                for word in words
            ]
    return segments


def mended(value: Any) -> Any:
    """With the bytes in its strings read again: what is still no character becomes U+FFFD."""
    text = json.dumps(value, ensure_ascii=False)
    return json.loads(text.encode(errors="surrogateescape").decode(errors="replace"))


def _joined(entries: list[Entry], continues: Callable[[str], bool]) -> list[Entry]:
    joined: list[Entry] = []
    for entry in entries:
        if offsets := entry.get("offsets"):
            entry = entry | {"start": offsets["from"] / 1000, "end": offsets["to"] / 1000}
        if joined and continues(entry["text"]):
            before = joined.pop()
            end = {"end": entry["end"]} if "end" in entry else {}
            entry = entry | before | end | {"text": before["text"] + entry["text"]}
        joined.append(entry)
    return joined
