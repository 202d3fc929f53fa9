"""WebVTT. The speaker is the cue's voice: <v Name>."""

import copy
import html
import re
from pathlib import Path

from webvtt import Caption, WebVTT

from diarkit.transcripts.cues import Cue, Transcript, lines_of
from diarkit.transcripts.subtitles import clock, parse, times

# Whisper writes "<" unescaped, so only WebVTT's own tags are not text.
TAGS = re.compile(r"</?(?:[bicuv]|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>")
VOICES = re.compile(r"</?v(?:[.\s][^<>]*)?>")


def read(path: Path) -> Transcript:
    document = parse(path, "vtt")
    cues = (
        Cue(*times(caption, path), html.unescape(TAGS.sub("", caption.raw_text)), original=caption)
        for caption in document.captions
    )
    return Transcript(tuple(cues), document)


def dumps(transcript: Transcript) -> str:
    original = transcript.original
    document = copy.copy(original) if isinstance(original, WebVTT) else WebVTT()
    document.captions = [_caption(cue) for cue in transcript.cues]
    return document.content


def _caption(cue: Cue) -> Caption:
    if isinstance(cue.original, Caption):
        caption, text = copy.copy(cue.original), VOICES.sub("", cue.original.raw_text)
    else:
        caption = Caption(clock(cue.start), clock(cue.end))
        text = html.escape(cue.text, quote=False)
    # "-->" would start a new cue, also where a name's last dashes meet the tag's bracket.
    name = html.escape(cue.speaker, quote=False).replace("--", "-&#45;")
    caption.text = f"<v {name}>" + "\n".join(lines_of(text)).replace("-->", "--&gt;")
    return caption
