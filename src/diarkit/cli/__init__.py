"""The `diarkit` command. Each subcommand is a thin module here that imports its work late."""

import atexit
import gc
import os
import signal
import warnings
from importlib import import_module

import click

from diarkit.errors import DiarkitError, DiarkitWarning, FailureWarning

COMMANDS = [
    "run",
    "live",
    "postprocess",
    "score",
    "label",
    "report",
    "split",
    "stats",
    "embed",
    "convert",
    "enroll",
    "reference",
    "tune",
    "train",
]


class Diarkit(click.Group):
    """Shows each error and warning as one line on standard error."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"diarkit.cli.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up as for Ctrl-C
        failures = []

        def show(message: object, category: type[Warning], *_: object, **__: object) -> None:
            failures.append(failed := category is FailureWarning)
            click.echo(f"{'Failed' if failed else 'Warning'}: {message}", err=True)

        with warnings.catch_warnings(action="always", category=DiarkitWarning):
            warnings.showwarning = show
            try:
                super().invoke(ctx)
            except BrokenPipeError:
                raise  # click ends quietly
            except click.UsageError as error:
                raise click.UsageError(error.format_message()) from error  # without the usage text
            except DiarkitError as error:
                raise click.ClickException(str(error)) from error
            except OSError as error:
                where = f"{error.filename}: " if error.filename else ""
                raise click.ClickException(f"{where}{error.strerror or error}") from error
        if any(failures):
            ctx.exit(1)


@click.group(cls=Diarkit, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="diarkit")
def main() -> None:
    """Say who spoke when in a recording. Start with: diarkit run audio.wav -o out.rttm"""
    # We run our own threads. BLAS would start one per core, here and in each worker, to no use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing scipy makes a great many objects and hardly any garbage: look less often.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
