from pathlib import Path

import click

from diarkit.cli.options import FILE, track_option
from diarkit.cli.output import recording_option


@click.command()
@click.argument("name")
@click.argument("audio", type=FILE)
@click.option("--voices", type=FILE, required=True, help="The file of people to add to, or make.")
@click.option("--rttm", type=FILE, help="The turns of AUDIO, if several people speak in it.")
@click.option("--speaker", metavar="LABEL", help="Which speaker of those turns is NAME.")
@click.option("--replace", is_flag=True, help="Forget what was enrolled for NAME before.")
@recording_option
@track_option
def enroll(
    name: str,
    audio: Path,
    voices: Path,
    rttm: Path | None,
    speaker: str | None,
    replace: bool,
    recording: str | None,
    track: int | None,
) -> None:
    """Remember a voice, so that `run --voices` can name it.

    About 30 s of speech is best. The file keeps up to a minute of it, as sound.

    \b
    Examples: diarkit enroll "Ada Byron" ada.m4a --voices voices.json
              diarkit enroll Ada talk.m4a --rttm talk.rttm --speaker speaker_1 --voices voices.json
    """
    from diarkit.audio import Audio
    from diarkit.tasks import enrolment

    kept = enrolment.enroll(
        name,
        Audio.open(audio, track),
        voices,
        turns=rttm,
        speaker=speaker,
        recording=recording,
        replace=replace,
    )
    click.echo(f"Enrolled {kept:.0f} s of {name} in {click.format_filename(voices)}", err=True)
