"""The trained models that settings name: built in, in a user's file, or on the Hugging Face hub."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from diarkit.algorithms.gmm import Gmm
from diarkit.config.settings import ModelSettings
from diarkit.errors import DiarkitError, missing_extra
from diarkit.models import network, non_speech
from diarkit.models.pretrained import EmbeddingNetwork, SegmentationModel


@dataclass(frozen=True)
class Download:
    repository: str
    file: str
    revision: str
    sha256: str
    option: str  # that takes a local copy

    def fetch(self) -> Path:
        """From the cache if it is there, without touching the network."""
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        where: dict[str, Any] = {
            "repo_id": self.repository,
            "filename": self.file,
            "revision": self.revision,
        }
        cached = try_to_load_from_cache(**where)
        if isinstance(cached, str) and self._is_intact(Path(cached)):
            return Path(cached)
        try:
            path = Path(hf_hub_download(**where, force_download=isinstance(cached, str)))
        except Exception as error:  # the hub client raises its HTTP library's errors as they are
            raise self._failure(type(error).__name__) from error
        if not self._is_intact(path):
            raise self._failure("wrong checksum")
        return path

    def _is_intact(self, path: Path) -> bool:
        return _sha256(path) == self.sha256

    def _failure(self, cause: str) -> DiarkitError:
        address = f"https://huggingface.co/{self.repository}/resolve/{self.revision}/{self.file}"
        return DiarkitError(
            f"a model could not be downloaded ({cause}); fetch {address} "
            f"and pass it with {self.option} FILE"
        )


DOWNLOADS = {
    "pyannote": Download(
        "onnx-community/pyannote-segmentation-3.0",
        "onnx/model.onnx",
        "733a93b6473d019a773298e08cefa686894b1854",
        "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
        "--segmentation-model",
    ),
    "campplus": Download(
        "csukuangfj/speaker-embedding-models",
        "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
        "0743f301363dec56491a490f6d6cbc9d67f9a3bf",
        "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
        "--voice-model",
    ),
}


@dataclass(frozen=True)
class Models:
    non_speech: Gmm
    segmentation: SegmentationModel | None
    embedding: EmbeddingNetwork | None  # None for the built-in one

    @classmethod
    def load(cls, names: ModelSettings) -> Self:
        own = names.non_speech != "built-in"
        return cls(
            non_speech.load(Path(names.non_speech) if own else non_speech.BUILT_IN),
            None if names.segmentation == "none" else _open(SegmentationModel, names.segmentation),
            None if names.voice == "built-in" else _open(EmbeddingNetwork, names.voice),
        )

    @property
    def embedder_name(self) -> str:
        """It changes with the weights, whatever their file is called."""
        return _name(self.embedding.path if self.embedding else network.WEIGHTS)


@lru_cache(maxsize=2)
def _name(weights: Path) -> str:
    digest = _sha256(weights)
    known = {download.sha256: name for name, download in DOWNLOADS.items()}
    return f"{known.get(digest, 'built-in' if weights == network.WEIGHTS else 'onnx')}-{digest[:8]}"


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=2)  # a worker opens them once for all its files
def _open(kind: type, name: str) -> Any:
    if not (find_spec("onnxruntime") and find_spec("huggingface_hub")):
        raise missing_extra("the neural preset", "neural")
    return kind(DOWNLOADS[name].fetch() if name in DOWNLOADS else Path(name))
