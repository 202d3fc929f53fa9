"""One self-contained web page for looking at, and listening to, who spoke when."""

import html
import json
from importlib.resources import files
from pathlib import Path
from string import Template

from diarkit.audio import Audio
from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError, warn
from diarkit.formats.belonging import check_length, turns_of
from diarkit.runtime.files import PathLike, check_outputs, replacing
from diarkit.tasks.report.content import content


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
    audio = None if audio is None else Audio.open(audio)
    check_outputs([output], [turns, reference, audio and audio.path])
    turns = turns_of(turns, audio.path if audio else None, recording)
    if reference is not None:  # paired as `score` pairs them
        reference = turns_of(reference, Path(f"{turns.recording}.wav"), any_lone=True, quiet=True)
        if reference.turns and reference.recording != turns.recording:
            warn(f"the ids differ: comparing {turns.recording} with {reference.recording}")

    data = content(turns, reference)
    before, after = _frame(turns.recording)
    with replacing(output) as draft, draft.open("w", encoding="utf-8", errors="replace") as page:
        page.write(before)
        if audio:
            from diarkit.tasks.report.sound import embed  # PyAV is slow to import

            seconds = embed(audio, page)
            for each in filter(None, [turns, reference]):
                check_length(each, audio, seconds)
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
