from pathlib import Path

import click

from diarkit.cli.options import FILE


@click.command()
@click.argument("audio", type=FILE, nargs=-1, required=True)
@click.option("-o", "--output", type=FILE, required=True, help="The JSON file to write.")
@click.option("--rttm", type=FILE, help="The turns of all the audio.  [default: beside each file]")
@click.option("--no-speech", is_flag=True, help="Nobody speaks in AUDIO, so it needs no turns.")
def train(audio: tuple[Path, ...], output: Path, rttm: Path | None, no_speech: bool) -> None:
    """Train a model of your recordings' music, noise and silence.

    AUDIO is files or folders; whatever lies outside their turns is learnt. To use the model, set
    non_speech = "FILE" under [models] in a --config file.

    \b
    Example: diarkit train shows/ -o studio.json
    """
    from diarkit.errors import DiarkitError
    from diarkit.tasks import training
    from diarkit.tasks.collection.search import find_recordings

    if rttm and no_speech:
        raise click.UsageError("give --rttm or --no-speech, not both")
    found = find_recordings(audio)
    for path, cause in found.unreadable.items():
        raise DiarkitError(f"{path}: {cause}")
    turns = {
        path: None if no_speech else rttm or path.with_suffix(".rttm") for path in found.recordings
    }
    training.train(turns.items(), output)
