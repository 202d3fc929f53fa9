"""Embeddings of the speakers or turns of recordings, for users' own search."""

from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np

from diarkit.audio import Audio
from diarkit.config.layers import Options
from diarkit.config.settings import Settings
from diarkit.core.embeddings import Embeddings
from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError
from diarkit.features.analysis import analyse
from diarkit.features.speakers import speaker_embeddings
from diarkit.features.table import embedding_table
from diarkit.formats.belonging import check_length
from diarkit.models.catalogue import Models
from diarkit.runtime.files import PathLike, check_outputs, replacing
from diarkit.runtime.folders import files_in
from diarkit.runtime.parallel import using_threads
from diarkit.tasks.collection.pairs import each_with_audio


def embed(
    turns: Diarization | PathLike,
    audio: Audio | PathLike,
    output: PathLike | None = None,
    *,
    per_turn: bool = False,
    recording: str | None = None,
    track: int | None = None,
    **options: Unpack[Options],
) -> Embeddings:
    """A vector for each speaker, or each turn, of a recording or of a folder of them.

    `output` is a NumPy .npz file to write them to. The options of `Settings.load` pick the model.
    """
    settings = Settings.load(**options)
    if output is not None:
        if Path(output).suffix.lower() != ".npz":
            raise DiarkitError(f"{output}: embeddings are a NumPy file; end its name with .npz")
        check_outputs([Path(output)], files_in(turns, getattr(audio, "path", audio)))
    models = Models.load(settings.models.for_embedding())

    def table(given: Diarization, sound: Audio, _: str) -> Embeddings:
        with using_threads():
            features = analyse(sound.mono(), settings, models, naming=True)
            check_length(given, sound, features.duration)
            vectors = partial(speaker_embeddings, features=features)
            return embedding_table(given, features, models.embedder_name, vectors, per_turn)

    found = _joined(models.embedder_name, each_with_audio(turns, audio, table, recording, track))
    if output is not None:
        with replacing(Path(output), private=True) as draft, draft.open("wb") as file:
            np.savez(file, **vars(found))
    return found


def _joined(model: str, tables: list[Embeddings]) -> Embeddings:
    width = max((table.vectors.shape[1] for table in tables), default=0)
    vectors = (np.pad(t.vectors, ((0, 0), (0, width - t.vectors.shape[1]))) for t in tables)
    return Embeddings(
        model,
        [name for table in tables for name in table.recordings],
        [name for table in tables for name in table.speakers],
        np.concatenate([[], *(table.starts for table in tables)]),
        np.concatenate([[], *(table.ends for table in tables)]),
        np.concatenate([[], *(table.seconds for table in tables)]),
        np.vstack([np.zeros((0, width), np.float32), *vectors]),
    )
