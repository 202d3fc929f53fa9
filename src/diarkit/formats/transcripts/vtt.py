"""WebVTT. The speaker is the cue's voice: <v Name>."""

import copy
import html
import io
import re
from pathlib import Path

from webvtt import Caption, WebVTT

from diarkit.errors import DiarkitError
from diarkit.formats.transcripts.cues import Cue, Transcript, lines_of
from diarkit.formats.transcripts.subtitles import clock, from_clock, read_standard, spoken
from diarkit.runtime.reading import reading

# Whisper writes "<" unescaped, so only WebVTT's own tags are not text.
TAGS = re.compile(r"</?(?:[bicuv]|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>")
VOICES = re.compile(r"</?v(?:[.\s][^<>]*)?>")


def read(path: Path) -> Transcript:
    with reading(path, "VTT"):
        document = WebVTT.from_buffer(io.StringIO(read_standard(path) or "WEBVTT"))
        _ = document.content  # it reads some broken comments and styles that it won't write
    for skipped in document.parse_issues:
        if skipped.lines and not skipped.lines[0].startswith("WEBVTT"):  # where files were joined
            text = skipped.lines[0][:40]
            raise DiarkitError(f"{path}, line {skipped.line}: {text!r} is in no cue")
    texts = spoken([VOICES.sub("", caption.raw_text) for caption in document.captions], _plain)
    cues = []
    for caption, text in zip(document.captions, texts, strict=True):
        if text.strip():
            caption.lines = lines_of(text)
            times = from_clock(caption.start), from_clock(caption.end)
            cues.append(Cue(*times, _plain(text), original=caption))
    return Transcript(tuple(cues), document)


def _plain(text: str) -> str:
    return html.unescape(TAGS.sub("", text))


def dumps(transcript: Transcript) -> str:
    original = transcript.original
    document = copy.copy(original) if isinstance(original, WebVTT) else WebVTT()
    document.captions = [_caption(cue) for cue in transcript.cues]
    return document.content


def _caption(cue: Cue) -> Caption:
    if isinstance(cue.original, Caption):
        caption, text = copy.copy(cue.original), cue.original.raw_text
    else:
        caption = Caption(clock(cue.start), clock(cue.end))
        text = html.escape(cue.text, quote=False)
    # "-->" would start a new cue, also where a name's last dashes meet the tag's bracket.
    name = html.escape(cue.speaker, quote=False).replace("--", "-&#45;")
    text = f"<v {name}>" + "\n".join(lines_of(text)).replace("-->", "--&gt;")
    caption.lines = text.split("\n")
    return caption
