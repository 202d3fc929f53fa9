"""Who spoke when: fast, offline speaker diarization on a CPU."""

from importlib import import_module
from typing import TYPE_CHECKING

from diarkit.errors import DiarkitError, DiarkitWarning
from diarkit.turns import Diarization, Turn

if TYPE_CHECKING:
    from diarkit.api import diarize, postprocess
    from diarkit.channels import diarize_channels
    from diarkit.clips import split
    from diarkit.enrolment import enroll
    from diarkit.formats import read, write
    from diarkit.page import report
    from diarkit.scoring import score
    from diarkit.settings import Settings
    from diarkit.training import train
    from diarkit.transcripts import label

__all__ = [
    "Diarization",
    "DiarkitError",
    "DiarkitWarning",
    "Settings",
    "Turn",
    "diarize",
    "diarize_channels",
    "enroll",
    "label",
    "postprocess",
    "read",
    "report",
    "score",
    "split",
    "train",
    "write",
]

# Each name is imported on first use, so that light commands never load scipy or scikit-learn.
_HOMES = {
    "Settings": "settings",
    "diarize": "api",
    "diarize_channels": "channels",
    "enroll": "enrolment",
    "label": "transcripts",
    "postprocess": "api",
    "read": "formats",
    "report": "page",
    "score": "scoring",
    "split": "clips",
    "train": "training",
    "write": "formats",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'diarkit' has no attribute {name!r}")
        return getattr(import_module(f"diarkit.{_HOMES[name]}"), name)
