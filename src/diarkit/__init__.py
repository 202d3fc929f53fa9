"""Who spoke when: fast, offline speaker diarization on a CPU."""

from importlib import import_module
from typing import TYPE_CHECKING

from diarkit.core.turns import Diarization, Turn
from diarkit.errors import DiarkitError, DiarkitWarning, FailureWarning

if TYPE_CHECKING:
    from diarkit.api import diarize, postprocess
    from diarkit.config.settings import Settings
    from diarkit.formats import read, write
    from diarkit.tasks.channels import diarize_channels
    from diarkit.tasks.clips import split
    from diarkit.tasks.embedding import embed
    from diarkit.tasks.enrolment import enroll
    from diarkit.tasks.evaluation import score
    from diarkit.tasks.labelling import label
    from diarkit.tasks.linking import Linker
    from diarkit.tasks.live import Live
    from diarkit.tasks.report import report
    from diarkit.tasks.statistics import stats
    from diarkit.tasks.training import train
    from diarkit.tasks.tuning import tune

__all__ = [
    "Diarization",
    "DiarkitError",
    "DiarkitWarning",
    "FailureWarning",
    "Linker",
    "Live",
    "Settings",
    "Turn",
    "diarize",
    "diarize_channels",
    "embed",
    "enroll",
    "label",
    "postprocess",
    "read",
    "report",
    "score",
    "split",
    "stats",
    "train",
    "tune",
    "write",
]

# Each name is imported on first use, so that light commands never load scipy or scikit-learn.
_HOMES = {
    "Linker": "tasks.linking",
    "Live": "tasks.live",
    "Settings": "config.settings",
    "diarize": "api",
    "diarize_channels": "tasks.channels",
    "embed": "tasks.embedding",
    "enroll": "tasks.enrolment",
    "label": "tasks.labelling",
    "postprocess": "api",
    "read": "formats",
    "report": "tasks.report",
    "score": "tasks.evaluation",
    "split": "tasks.clips",
    "stats": "tasks.statistics",
    "train": "tasks.training",
    "tune": "tasks.tuning",
    "write": "formats",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'diarkit' has no attribute {name!r}")
        return getattr(import_module(f"diarkit.{_HOMES[name]}"), name)
