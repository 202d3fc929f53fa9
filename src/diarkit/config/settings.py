"""The shape of the settings. The presets give their values; docs/settings.md explains them."""

from typing import Annotated, Any, Literal, Self, Unpack

import msgspec
from msgspec import Meta
from msgspec.structs import astuple, replace

from diarkit.config.layers import Options, layers, overlay
from diarkit.errors import DiarkitError

Stage = Literal["refine", "assimilate", "fuse", "voices", "resegment", "overlap"]
GMM_STAGES = ("refine", "assimilate", "fuse")

Number = Annotated[float, Meta(ge=-1e6, le=1e6)]
Amount = Annotated[float, Meta(ge=0, le=1e6)]
Positive = Annotated[float, Meta(gt=0, le=1e6)]
Share = Annotated[float, Meta(ge=0, le=1)]
Window = Annotated[float, Meta(ge=0.2, le=60)]
Cepstra = Annotated[int, Meta(ge=1, le=19)]
Speakers = Annotated[int, Meta(ge=1, le=1000)]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class SpeakerSettings(Section, frozen=True):
    min: Speakers
    max: Speakers | None = None


class ModelSettings(Section, frozen=True):
    non_speech: str
    voice: str
    segmentation: str

    def for_embedding(self) -> Self:
        """Where the speech is known, the segmentation model has nothing to add."""
        return replace(self, segmentation="none")


class FeatureSettings(Section, frozen=True):
    window: Annotated[float, Meta(ge=0.01, le=0.032)]


class SpeechSettings(Section, frozen=True):
    detector: Literal["energy", "network"]
    sure: Number
    possible: Number
    faint_penalty: Amount
    shortest_pause: Amount
    shortest_speech: Amount


class ChangeSettings(Section, frozen=True):
    method: Literal["bic", "fixed"]
    window: Window
    threshold: Amount
    pause: Amount
    cepstra: Cepstra
    voiced_only: bool


class ClusterSettings(Section, frozen=True):
    penalty: Amount
    cepstra: Cepstra
    energy: bool


class RefineSettings(Section, frozen=True):
    threshold: Number
    network_weight: Amount
    switch_cost: Positive
    shortest_silence: Amount


class AssimilateSettings(Section, frozen=True):
    short: Amount
    long: Amount
    margin: Number


class FuseSettings(Section, frozen=True):
    absolute: Positive
    relative: Positive
    shortest: Amount


class SpeakerClusteringSettings(Section, frozen=True):
    spacing: Window
    excerpt: Window
    draft_under: Amount
    merge_under: Amount
    split_over: Positive


class ResegmentSettings(Section, frozen=True):
    switch_cost: Amount
    pause_cost: Amount
    gmm_weight: Amount
    local_speaker_weight: Amount
    label_prior: Amount


class OverlapSettings(Section, frozen=True):
    threshold: Share


class NameSettings(Section, frozen=True):
    threshold: Share
    margin: Share
    turn_threshold: Share


class LinkSettings(Section, frozen=True):
    threshold: Share
    ratio: Share


class ConfidenceSettings(Section, frozen=True):
    bias: Number
    distinctness: Number
    typicality: Number


class Settings(Section, frozen=True):
    stages: frozenset[Stage]
    speakers: SpeakerSettings
    models: ModelSettings
    features: FeatureSettings
    speech: SpeechSettings
    changes: ChangeSettings
    cluster: ClusterSettings
    refine: RefineSettings
    assimilate: AssimilateSettings
    fuse: FuseSettings
    voices: SpeakerClusteringSettings
    resegment: ResegmentSettings
    overlap: OverlapSettings
    names: NameSettings
    link: LinkSettings
    confidence: ConfidenceSettings
    postprocess: dict[str, Any]

    @classmethod
    def load(cls, **options: Unpack[Options]) -> Self:
        """A preset, overridden by `config` (a TOML file or its tables), then by the options."""
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unexpected option {min(unknown)!r}")
        tables: dict[str, Any] = {}
        for source, layer in layers(options):
            tables = overlay(tables, layer)
            try:
                settings = msgspec.convert(tables, cls)
                settings.for_given_turns()
            except msgspec.ValidationError as error:
                raise DiarkitError(f"{source}: {error}".replace("`$.", "`")) from error
        off = GMM_STAGES if options.get("no_postprocess") else ()
        return settings.without(*off, *["overlap"] * options.get("no_overlap", False))

    def without(self, *stages: str) -> Self:
        given = self.for_given_turns().stages - set(stages)
        postprocess = self.postprocess | {"stages": sorted(given)}
        return replace(self, stages=self.stages - set(stages), postprocess=postprocess)

    def with_stage(self, stage: Stage) -> Self:
        return replace(self, stages=self.stages | {stage})

    def with_fewer(self, speakers: int) -> Self:
        """With both limits on the count lowered, but not under one."""
        limits = (limit and max(limit - speakers, 1) for limit in astuple(self.speakers))
        return replace(self, speakers=SpeakerSettings(*limits))

    def for_given_turns(self) -> Self:
        """With the `postprocess` table laid over the rest."""
        tables = overlay(msgspec.to_builtins(self), self.postprocess)
        return msgspec.convert(tables, type(self))

    def for_live(self) -> Self:
        """Live turns come from the built-in network, which other presets' values do not suit."""
        same = (self.models.voice, self.models.segmentation) == ("built-in", "none")
        return (
            self
            if same and "voices" in self.stages
            else replace(self.load(), speakers=self.speakers)
        )

    @property
    def model_files(self) -> set[str]:
        """The models of `run` and of `postprocess`, some of which may be the user's files."""
        return {*astuple(self.models), *astuple(self.for_given_turns().models)}

    @property
    def needs_network(self) -> bool:
        return self.speech.detector == "network" or bool(self.stages & {"voices", "resegment"})

    def __post_init__(self) -> None:
        if self.speakers.min > (self.speakers.max or self.speakers.min):
            raise ValueError("the minimum number of speakers is over the maximum")
        if "overlap" in self.stages and self.models.segmentation == "none":
            raise ValueError("the overlap stage needs a segmentation model: use the neural preset")
