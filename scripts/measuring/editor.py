"""How soon the report answers an edit. It needs Chromium on PATH."""

import shutil

import numpy as np
from measuring.bench import Bench, table

import diarkit

TURNS, SPEAKERS, SECONDS = 5400, 100, 2  # three hours
EDITS = {
    "give": "n 1",
    "confirm": "q c",
    "split": "n . . s",
    "move an edge": "n . i",
    "add": "n a x Enter",
    "delete": "n Delete",
    "rename": "n r x {} Enter",
    "merge": "n m s Enter",
    "undo": "Control+z",
    "redo": "Control+y",
}
# A timer that is set in an animation frame runs once that frame is painted.
STOPWATCH = """addEventListener("keydown", ({ timeStamp }) => {
    window.painted = new Promise((done) =>
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp))));
}, true)"""


def editor(bench: Bench) -> None:
    from playwright.sync_api import sync_playwright

    chances = np.random.default_rng(0).random(TURNS).round(2)
    turns = [
        diarkit.Turn(n * SECONDS, (n + 1) * SECONDS, f"s{n % SPEAKERS}", chance)
        for n, chance in enumerate(chances.tolist())
    ]
    path = bench.work.absolute() / "editor.html"
    diarkit.report(diarkit.Diarization("long", turns), output=path)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(path.as_uri())
        page.evaluate(STOPWATCH)

        def milliseconds(keys: str) -> float:
            for key in ["0", *keys.split()]:  # with all the turns in view, which is slowest
                page.keyboard.press(key)
                elapsed = page.evaluate("painted")
            return elapsed

        times = {e: [milliseconds(keys.format(n)) for n in range(10)] for e, keys in EDITS.items()}
    rows = {edit: [f"{np.median(own):.0f}", f"{max(own):.0f}"] for edit, own in times.items()}
    table("From key to picture, ms", ["median", "slowest"], rows)
