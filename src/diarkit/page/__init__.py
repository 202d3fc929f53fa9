"""One self-contained web page for looking at, and listening to, who spoke when."""

import html
import json
from importlib.resources import files
from pathlib import Path
from string import Template

from diarkit import formats
from diarkit.audio import Audio
from diarkit.errors import DiarkitError, warn
from diarkit.files import PathLike, check_output, replacing
from diarkit.page.content import content
from diarkit.turns import Diarization, Seconds

END_TOLERANCE: Seconds = 0.5


def report(
    turns: Diarization | PathLike,
    audio: Audio | PathLike | None = None,
    *,
    output: PathLike,
    reference: Diarization | PathLike | None = None,
    recording: str | None = None,
) -> None:
    """Write an HTML page with a timeline per speaker. It plays `audio`, of which it holds a copy,
    and shows where the turns differ from `reference`.

    `recording` picks from a file of several; by default it is the one named like the audio.
    """
    output = Path(output)
    if output.suffix.lower() not in (".html", ".htm", ""):
        raise DiarkitError(f"{output}: the report is a web page; end its name with .html")
    if audio is not None and not isinstance(audio, Audio):
        audio = Audio.open(audio)
    sources = (turns, reference, audio.path if audio else None)
    check_output(output, [Path(s) for s in sources if s and not isinstance(s, Diarization)])
    if not isinstance(turns, Diarization):
        turns = formats.read(turns, recording or (audio.recording if audio else None))
    if reference is not None and not isinstance(reference, Diarization):
        reference = formats.read(reference, turns.recording)

    data = content(turns, reference)
    before, after = _frame(turns.recording)
    with replacing(output) as draft, draft.open("w", encoding="utf-8", errors="replace") as page:
        page.write(before)
        if audio:
            from diarkit.page.sound import embed  # PyAV is slow to import

            seconds = embed(audio, page)
            if data["seconds"] > seconds + END_TOLERANCE:
                warn(f"{audio}: ends at {seconds:.1f} s, but the turns go on after that")
            data["seconds"] = max(data["seconds"], seconds)
        text = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")  # no </script>
        page.write(f'<script type="application/json" id="data">{text}</script>{after}')


def _frame(title: str) -> list[str]:
    """The page before and after its content."""
    template, style, script = (
        files(__name__).joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    page = Template(template).substitute(title=html.escape(title), style=style, script=script)
    return page.split("<!-- content -->")
