"""Finding timed words in the text of their cue, which somebody may have corrected since."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# A run of letters, or one character of the scripts that have no spaces.
TOKEN = re.compile(r"(?:[^\W\u0e00-\u1dff\u2e80-\U0010ffff]|['\u2019](?=\w))+|\w")
SENTENCE_END = re.compile(
    r"[.!?\u2026\u0964\u061f][\"'\u201d\u2019\u00bb)\]]*(?=\s|$)|[\u3002\uff01\uff1f][\u300d\u201d]*"
)


class Gap(NamedTuple):
    """What lies between a word and the one before."""

    cut: int  # the character at which the text would be split
    ends_sentence: bool


def gaps(text: str, words: Sequence[str]) -> dict[int, Gap]:
    """The gap before each word that has a place in the text, and the one after the last."""
    tokens = list(TOKEN.finditer(text))
    spelt = [(n, token) for n, word in enumerate(words) for token in TOKEN.findall(word.casefold())]
    matcher = SequenceMatcher(None, [t for _, t in spelt], [t[0].casefold() for t in tokens])
    found, searched = {}, 0
    for _, first, last, left, right in matcher.get_opcodes():
        # A corrected word stands where the wrong one stood.
        for (number, _), token in zip(spelt[first:last], tokens[left:right], strict=False):
            if number not in found:
                found[number] = _gap(text, searched, token.start())
            searched = token.end()
    return found | {len(words): _gap(text, searched, len(text))}


def _gap(text: str, start: int, end: int) -> Gap:
    stop = SENTENCE_END.search(text, start, end + 1)
    if start and stop and stop.end() <= end:
        return Gap(stop.end(), True)
    space = text.rfind(" ", start, end)  # an opening quote goes with its word
    return Gap(space if space >= 0 else end, False)
