"""The work on one recording, the same in this process, in a worker or on a cluster."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from diarkit.audio import Audio
from diarkit.config.settings import Settings
from diarkit.core.embeddings import Embeddings
from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError, DiarkitWarning, warn
from diarkit.formats import enrolled
from diarkit.runtime.progress import Progress
from diarkit.tasks.channels import MixedError, diarize_channels, has_speaker_per_channel


@dataclass(frozen=True)
class Outcome:
    """Workers send results back and write nothing, so a dying one leaves nothing half done."""

    path: Path
    diarization: Diarization | None = None
    failure: str = ""
    warnings: tuple[str, ...] = ()
    speakers: Embeddings | None = None  # to link them


Outcomes = Generator[Outcome, None, None]  # closing it ends the work
Tasks = dict[Path, Diarization | None]  # recordings, and their speech if it is given


@dataclass(frozen=True)
class Job:
    settings: Settings
    per_channel: bool = False
    track: int | None = None
    voices: Path | None = None
    channel_names: tuple[str, ...] = ()
    linked: bool = False
    threads: int | None = None

    def check(self) -> None:
        """Refuse once what would fail for every recording, and download any model just once."""
        if self.settings.models != Settings.load().models:
            from diarkit.models.catalogue import Models

            Models.load(self.settings.models)
        if self.voices:
            enrolled.read(self.voices)

    def diarize(
        self,
        audio: Audio,
        speech: Path | Diarization | None,
        known: Path | None = None,
        progress: Progress | None = None,
        link: Callable[[Embeddings], dict[str, str]] | None = None,
    ) -> Diarization:
        if self.per_channel:
            return diarize_channels(audio, names=self.channel_names, progress=progress)
        from diarkit.api import diarize  # slow to import, and of no use to a collection's parent

        if has_speaker_per_channel(audio):
            warn(
                f"{audio}: each channel or track seems to be one person; try --speaker-per-channel"
            )
        return diarize(
            audio,
            settings=self.settings,
            speech=speech,
            known=known,
            voices=self.voices,
            link=link,
            threads=self.threads,
            progress=progress,
        )

    def attempt(self, path: Path, speech: Diarization | None) -> Outcome:
        speakers = None

        def keep(found: Embeddings) -> dict[str, str]:
            nonlocal speakers
            speakers = found
            return {}

        with warnings.catch_warnings(record=True, action="always", category=DiarkitWarning) as seen:
            try:
                audio = Audio.open(path, self.track)
                try:
                    found = self.diarize(audio, speech, link=keep if self.linked else None)
                except MixedError as error:
                    warn(f"{error}; going by voices")
                    found = replace(self, per_channel=False).diarize(audio, speech)
            except DiarkitError as error:
                return Outcome(path, failure=str(error))
            except Exception as error:  # even a fault of ours must not stop the other files
                return Outcome(path, failure=repr(error))
        return Outcome(path, found, "", tuple(str(each.message) for each in seen), speakers)


def in_order(outcomes: Iterable[Outcome], paths: Iterable[Path]) -> Iterator[Outcome]:
    arriving, early = iter(outcomes), dict[Path, Outcome]()
    for path in paths:
        while path not in early:
            outcome = next(arriving)
            early[outcome.path] = outcome
        yield early.pop(path)
    next(arriving, None)  # which lets a progress bar finish
