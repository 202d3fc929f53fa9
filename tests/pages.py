"""Reading and driving a report in the browser."""

import pytest

from diarkit import Diarization, Turn

TALK = Diarization("talk", [Turn(0, 4, "ann"), Turn(5, 7, "bob"), Turn(8, 10, "ann")])


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def rows(page):
    return page.locator("#lanes .row:visible").evaluate_all(
        "rows => rows.map(row => [...row.children].slice(0, 4).map(cell => cell.textContent))"
    )


def wait_for_paint(page, row, pattern):
    """Wait until a lane, cut into equal parts, is painted where `pattern` has a #."""
    canvas = page.locator("#lanes canvas:visible").nth(row)
    for _ in range(200):
        painted = canvas.evaluate(
            """(canvas, parts) => new Promise(requestAnimationFrame).then(() => {
                const copy = new OffscreenCanvas(parts, 1).getContext("2d");
                copy.imageSmoothingEnabled = false;
                copy.drawImage(canvas, 0, 0, parts, 1);
                return [...copy.getImageData(0, 0, parts, 1).data].filter((_, i) => i % 4 == 3);
            })""",
            len(pattern),
        )
        if "".join("#" if alpha else "." for alpha in painted) == pattern:
            return
    pytest.fail(f"row {row} is painted {painted}, not {pattern}")
