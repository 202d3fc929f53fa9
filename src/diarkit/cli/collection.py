"""`diarkit run` on many recordings: one progress bar, and failures listed at the end."""

import sys
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import click
from tqdm import tqdm

from diarkit import formats
from diarkit.cli.status import plural
from diarkit.collection.cluster import run_on_cluster
from diarkit.collection.job import Job, Outcomes
from diarkit.collection.local import run_locally
from diarkit.collection.plan import plan
from diarkit.errors import DiarkitError
from diarkit.files import check_output
from diarkit.parallel import usable_cores

USUAL_JOBS = 4  # more would take more memory than a user expects without asking


@dataclass(frozen=True)
class Collection:
    folder: Path
    format: str
    jobs: int | None
    scheduler: str | None
    skip_existing: bool
    quiet: bool

    def run(self, job: Job, audio: Iterable[Path], other_inputs: list[Path]) -> None:
        started = time.perf_counter()
        if self.folder.is_file() or self._looks_like_a_file():
            raise DiarkitError(f"{self.folder}: names a file; several recordings need a folder")
        planned = plan(audio, self.folder, formats.FORMATS[self.format].suffix)
        outputs = {
            path: out for path, out in planned.items() if not (self.skip_existing and out.exists())
        }
        for path, output in outputs.items():
            check_output(output, [path, *other_inputs])

        failures = []
        with (
            closing(self._outcomes(job, list(outputs))) as outcomes,
            tqdm(outcomes, total=len(outputs), unit="file", disable=self.quiet or None) as bar,
        ):
            for outcome in bar:
                for warning in outcome.warnings:
                    bar.write(f"Warning: {warning}", sys.stderr)
                if outcome.diarization is None:
                    failures.append(outcome)
                else:
                    formats.write(outcome.diarization, outputs[outcome.path], self.format)

        for outcome in failures:
            cause = outcome.failure.removeprefix(f"{outcome.path}: ")
            click.echo(f"Failed: {outcome.path}: {cause}", err=True)
        if not self.quiet:
            done = plural(len(outputs) - len(failures), "recording")
            others = f"{len(planned) - len(outputs)} skipped, {len(failures)} failed"
            click.echo(f"{done} in {time.perf_counter() - started:.1f} s; {others}", err=True)
        if failures:
            raise SystemExit(1)

    def _looks_like_a_file(self) -> bool:
        suffixes = [about.suffix.lower() for about in formats.FORMATS.values()]
        return self.folder.suffix.lower() in suffixes and not self.folder.is_dir()

    def _outcomes(self, job: Job, paths: list[Path]) -> Outcomes:
        if self.scheduler:
            return run_on_cluster(replace(job, threads=1), paths, self.scheduler)
        job.check()
        processes = max(1, min(self.jobs or min(usable_cores(), USUAL_JOBS), len(paths)))
        threads = max(1, usable_cores() // processes)
        return run_locally(replace(job, threads=threads), paths, processes)
