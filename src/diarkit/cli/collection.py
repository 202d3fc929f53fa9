"""`diarkit run` on many recordings: one progress bar, and at the end whatever was not done."""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import click
from tqdm import tqdm

from diarkit import formats
from diarkit.cli.folders import check_folder
from diarkit.cli.status import close_call, plural
from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError, listing
from diarkit.formats.belonging import all_speech
from diarkit.formats.names import recording_ids
from diarkit.runtime.files import AlreadyThereError, check_outputs, locked, write_text
from diarkit.runtime.parallel import usable_cores
from diarkit.tasks.collection import ledger
from diarkit.tasks.collection.cluster import run_on_cluster
from diarkit.tasks.collection.job import Job, Outcomes, Tasks, in_order
from diarkit.tasks.collection.ledger import Entry
from diarkit.tasks.collection.local import run_locally
from diarkit.tasks.collection.people import People
from diarkit.tasks.collection.plan import plan
from diarkit.tasks.collection.search import Found, find_recordings

USUAL_JOBS = 4  # more would take more memory than a user expects without asking


@dataclass(frozen=True)
class Collection:
    folder: Path
    format: str
    confidence: bool
    speech: Path | None
    jobs: int | None
    scheduler: str | None
    skip_existing: bool
    overwrite: bool
    quiet: bool

    def run(self, job: Job, audio: Iterable[Path], other_inputs: list[Path]) -> None:
        started = time.perf_counter()
        check_folder(self.folder)
        found = find_recordings(audio)
        entries = self._entries(found, other_inputs)
        tasks, failures = self._tasks(entries)
        with (
            self._people(job, entries.values()) as people,
            closing(self._outcomes(job, tasks)) as outcomes,
            tqdm(outcomes, total=len(tasks), unit="file", disable=self.quiet or None) as bar,
        ):
            # Linking depends on the order, which must not depend on who finishes first.
            for outcome in in_order(bar, tasks) if people else bar:
                for warning in outcome.warnings:
                    bar.write(f"Warning: {warning}", sys.stderr)
                if outcome.diarization is None:
                    failures[outcome.path] = outcome.failure
                    continue
                if not self.quiet and (note := close_call(outcome.diarization)):
                    bar.write(f"{outcome.path}: {note}", sys.stderr)
                result, entry = outcome.diarization, entries[outcome.path]
                if people and outcome.speakers:
                    result = result.renamed(people.link(entry.recording, outcome.speakers))
                try:
                    self._save(result, entry)
                except DiarkitError as error:
                    failures[outcome.path] = str(error)

        done = plural(len(entries) - len(failures), "recording")
        failures |= found.unreadable
        for path, cause in failures.items():
            click.echo(f"Failed: {path}: {cause.removeprefix(f'{path}: ')}", err=True)
        if not self.quiet:
            _say_passed_over(found)
            others = f"{len(found.recordings) - len(entries)} skipped, {len(failures)} failed"
            click.echo(f"{done} in {time.perf_counter() - started:.1f} s; {others}", err=True)
        if failures:
            raise SystemExit(1)

    @contextmanager
    def _people(self, job: Job, entries: Iterable[Entry]) -> Iterator[People | None]:
        if not job.linked:
            yield None
            return
        from diarkit.models.catalogue import Models

        model = Models.load(job.settings.models.for_embedding()).embedder_name
        self.folder.mkdir(parents=True, exist_ok=True)
        with locked(self.folder / "diarkit-people"):
            yield People(self.folder, job.settings, model, [entry.recording for entry in entries])

    def _entries(self, found: Found, other_inputs: list[Path]) -> dict[Path, Entry]:
        """The recordings to do, once it is sure that their outputs can be written."""
        suffix = formats.FORMATS[self.format]
        entries = {
            path: entry
            for path, entry in plan(found.recordings, self.folder, suffix, self.overwrite).items()
            if not (self.skip_existing and os.path.lexists(self.folder / entry.output))
        }
        outputs = [self.folder / entry.output for entry in entries.values()]
        try:
            check_outputs(outputs, [*found.recordings, *other_inputs], self.overwrite)
        except AlreadyThereError as error:
            raise DiarkitError(f"{error}, or to keep, --skip-existing") from error
        return entries

    def _tasks(self, entries: dict[Path, Entry]) -> tuple[Tasks, dict[Path, str]]:
        """Each recording with its own speech regions, and those that have none."""
        if self.speech is None:
            return dict.fromkeys(entries), {}
        regions = all_speech(self.speech)
        tasks: Tasks = {}
        failures = {}
        for path, entry in entries.items():
            # A shorter id than its own would be another recording's too.
            fuller = [name for name in recording_ids(path) if len(name) > len(entry.recording)]
            try:
                tasks[path] = formats.pick(regions, [*fuller, entry.recording], self.speech)
            except DiarkitError as error:
                failures[path] = str(error)
        return tasks, failures

    def _outcomes(self, job: Job, tasks: Tasks) -> Outcomes:
        if self.scheduler:
            return run_on_cluster(replace(job, threads=1), tasks, self.scheduler)
        job.check()
        processes = max(1, min(self.jobs or min(usable_cores(), USUAL_JOBS), len(tasks)))
        threads = max(1, usable_cores() // processes)
        return run_locally(replace(job, threads=threads), tasks, processes)

    def _save(self, result: Diarization, entry: Entry) -> None:
        path, result = self.folder / entry.output, replace(result, recording=entry.recording)
        text = formats.dumps(result, self.format, self.confidence, Path(entry.source), path.parent)
        write_text(path, text, self.overwrite)
        ledger.add(self.folder, entry)


def _say_passed_over(found: Found) -> None:
    """Files are counted by kind, so that a thousand transcripts cannot hide one broken video."""
    kinds = defaultdict(list)
    for path in found.not_audio:
        kinds[path.suffix.lower()].append(path)
    for paths in kinds.values():
        click.echo(f"Passed over, not audio: {listing(paths, 3)}", err=True)
    if found.repeated:
        click.echo(f"Passed over, seen under another name: {listing(found.repeated)}", err=True)
