"""Progress and summaries, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from diarkit.core.intervals import talk_time
from diarkit.core.turns import Diarization, Seconds
from diarkit.runtime.progress import Progress

MOST_LISTED = 8


@contextmanager
def progress_bar(quiet: bool) -> Iterator[Progress]:
    """Shown only on a terminal, and gone when the work is done."""
    if quiet or not (sys.stderr and sys.stderr.isatty()):
        yield lambda *_: None
        return
    from tqdm import tqdm  # slow to import

    layout = "{desc:<10} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(total=1, bar_format=layout, leave=False) as bar:

        def advance(step: str, fraction: float) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(fraction - bar.n)

        yield advance


@contextmanager
def status_line(quiet: bool) -> Iterator[Callable[[str], None]]:
    """One line that is written over. Shown only on a terminal, and gone at the end."""
    from tqdm import tqdm

    with tqdm(bar_format="{desc}", leave=False, disable=quiet or None) as line:

        def show(text: str) -> None:
            if not line.disable and text != line.desc:
                line.set_description_str(text)
                if not text:
                    line.clear()

        yield show


def summary(diarization: Diarization, audio: Seconds | None, taken: Seconds) -> str:
    speed = f", {audio / taken:.0f}x real time" if audio else ""
    talk = talk_time(diarization)
    found = plural(len(talk), "speaker") if talk else "no speech found"
    longest = sorted(talk, key=talk.__getitem__, reverse=True)
    lines = [f"  {name:<12} {talk[name]:7.1f} s" for name in longest[:MOST_LISTED]]
    lines += [f"  and {len(talk) - MOST_LISTED} more"] * (len(talk) > MOST_LISTED)
    lines += filter(None, [close_call(diarization)])
    return "\n".join([f"{diarization.recording}: {found} (took {taken:.1f} s{speed})", *lines])


def close_call(diarization: Diarization) -> str:
    if diarization.runner_up is None:
        return ""
    found, second = plural(len(diarization.speakers), "speaker"), diarization.runner_up
    return f"Close call: {found}, or perhaps {second}. If you know, give --num-speakers."


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
