"""One self-contained web page for looking at, listening to and correcting who spoke when."""

import base64
import html
import json
from importlib.resources import files
from pathlib import Path
from string import Template

from diarkit.audio import Audio
from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError, warn
from diarkit.formats import transcripts
from diarkit.formats.belonging import check_length, turns_of
from diarkit.runtime.files import PathLike, check_outputs, replacing
from diarkit.tasks.report.comparison import comparison
from diarkit.tasks.report.content import content, fingerprint


def report(
    turns: Diarization | PathLike,
    audio: Audio | PathLike | None = None,
    *,
    output: PathLike,
    reference: Diarization | PathLike | None = None,
    transcript: PathLike | None = None,
    recording: str | None = None,
) -> None:
    """Write an HTML page on which the turns can be seen and edited. It plays `audio`, of which it
    holds a copy, shows the words of `transcript`, and where the turns differ from `reference`.

    `recording` picks from a file of several; by default it is the one named like the audio.
    """
    output = Path(output)
    if output.suffix.lower() not in (".html", ".htm", ""):
        raise DiarkitError(f"{output}: the report is a web page; end its name with .html")
    audio = None if audio is None else Audio.open(audio)
    check_outputs([output], [turns, reference, transcript, audio and audio.path])
    turns = turns_of(turns, audio.path if audio else None, recording)
    if reference is not None:  # paired as `score` pairs them
        reference = turns_of(reference, Path(f"{turns.recording}.wav"), any_lone=True, quiet=True)
        if reference.turns and reference.recording != turns.recording:
            warn(f"the ids differ: comparing {turns.recording} with {reference.recording}")

    data = content(turns, () if transcript is None else transcripts.read(Path(transcript)).cues)
    if reference is not None:
        data |= comparison(turns, reference)
    digest = ""
    before, after = _frame(turns.recording)
    with replacing(output) as draft, draft.open("w", encoding="utf-8", errors="replace") as page:
        page.write(before)
        if audio:
            from diarkit.tasks.report.sound import embed  # PyAV is slow to import

            seconds, digest = embed(audio, page)
            for each in filter(None, [turns, reference]):
                check_length(each, audio, seconds)
            data["seconds"] = max(data["seconds"], seconds)
        data["fingerprint"] = fingerprint(data, digest)
        text = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")  # no </script>
        page.write(f'<script type="application/json" id="data">{text}</script>{after}')


def _frame(title: str) -> list[str]:
    """The page before and after its content."""
    template, style = ((files(__name__) / n).read_text("utf-8") for n in ("page.html", "page.css"))
    page = Template(template).substitute(title=html.escape(title), style=style, modules=_modules())
    return page.split("<!-- content -->")


def _modules() -> str:
    """An import map that holds the script's modules, which find each other there by name."""
    addresses = {}
    for module in sorted((files(__name__) / "script").iterdir(), key=str):
        code = module.read_bytes().replace(b'"./', b'"')
        addresses[module.name] = f"data:text/javascript;base64,{base64.b64encode(code).decode()}"
    return json.dumps({"imports": addresses})
