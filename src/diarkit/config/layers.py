"""Where settings come from: the default preset, another preset, a user's file, and options."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypedDict

from diarkit.config.migration import Tables, migrated
from diarkit.errors import DiarkitError
from diarkit.runtime.files import PathLike
from diarkit.runtime.reading import read_text

PRESETS = ("default", "neural", "bic-broadcast", "bic-call")
MODEL_NAMES = ("built-in", "campplus", "pyannote", "none")  # any other value is a path
_PACKAGE = Path(__file__).parents[1]
# A wheel holds a copy of the checkout's configs folder.
PRESET_FOLDER = next(filter(Path.is_dir, [_PACKAGE / "presets", _PACKAGE.parents[1] / "configs"]))


class Options(TypedDict, total=False):
    """What the command line's options of the same names set. None means not given."""

    preset: str | None
    config: PathLike | Tables | None
    set: Iterable[str]
    num_speakers: int | None
    min_speakers: int | None
    max_speakers: int | None
    stages: Iterable[str] | None
    no_postprocess: bool
    no_overlap: bool
    voice_model: PathLike | None
    segmentation_model: PathLike | None


def layers(options: Options) -> Iterator[tuple[str, Tables]]:
    """Each source of settings, weakest first, with its name for messages."""
    models = {
        "voice": options.get("voice_model"),
        "segmentation": options.get("segmentation_model"),
    }
    models = {key: str(Path(path).absolute()) for key, path in models.items() if path}
    preset = options.get("preset") or ("neural" if models else "default")
    if preset not in PRESETS:
        raise DiarkitError(f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}")
    if models and preset != "neural":
        raise DiarkitError(f"model files are for the neural preset, not for {preset}")
    default, own = (_read(PRESET_FOLDER / f"{name}.toml") for name in ("default", preset))
    # Which stages `postprocess` runs is each preset's own choice, and never inherited.
    presets = overlay(default, overlay({"postprocess": {"stages": own["stages"]}}, own))
    yield preset, presets

    if isinstance(config := options.get("config"), dict):
        yield "config", _for_both(migrated(_plain(config), presets, "config"))
    elif config is not None:
        yield str(config), _for_both(migrated(_read(Path(config)), presets, str(config)))

    changes: Tables = {}
    for assignment in options.get("set", ()):
        changes = _with(changes, *_assigned(assignment))
    if changes:
        yield "--set", _for_both(migrated(changes, presets, "--set"))

    given: Tables = {"models": models, "speakers": _speakers(options)}
    if (stages := options.get("stages")) is not None:
        given["stages"] = list(stages)
    yield "options", _for_both(_plain(given))


def overlay(under: Tables, over: Tables) -> Tables:
    merged = under | over
    for key, table in over.items():
        # The two limits on speakers go together: a new minimum does not meet an old maximum.
        if key == "speakers" and isinstance(table, dict) and table:
            merged[key] = {"min": 1} | table
        elif isinstance(table, dict) and isinstance(under.get(key), dict):
            merged[key] = overlay(under[key], table)
    return merged


def _assigned(text: str) -> tuple[str, Any]:
    """KEY=VALUE, where the value is TOML's, or else a word that has lost its quotes to a shell."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise DiarkitError(f"--set {text}: write KEY=VALUE, as in speech.shortest_pause=1.5")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, re.findall(r"\w+", value) if key.endswith("stages") else value


def _with(tables: Tables, key: str, value: Any) -> Tables:
    name, dot, rest = key.partition(".")
    inner = tables[name] if isinstance(tables.get(name), dict) else {}
    return tables | {name: _with(inner, rest, value) if dot else value}


def _speakers(options: Options) -> Tables:
    limits = {"min": options.get("min_speakers"), "max": options.get("max_speakers")}
    limits = {key: value for key, value in limits.items() if value is not None}
    if (count := options.get("num_speakers")) is None:
        return limits
    if not (limits.get("min") or count) <= count <= (limits.get("max") or count):
        raise DiarkitError("the number of speakers is outside the minimum and maximum given")
    return {"min": count, "max": count}


def _for_both(tables: Tables) -> Tables:
    """What the user sets holds for `postprocess` too, over the preset's values for it."""
    general = {key: table for key, table in tables.items() if key != "postprocess"}
    return overlay({"postprocess": general}, tables)


def _plain(value: Any) -> Any:
    """With Python's own numbers in place of numpy's."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value


def _read(path: Path) -> Tables:
    """The tables of a TOML file. Paths of models are taken from the file's own folder."""
    try:
        tables = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise DiarkitError(f"{path}: not valid TOML: {error}") from error
    if isinstance(models := tables.get("models"), dict):
        for key, value in models.items():
            if isinstance(value, str) and value not in MODEL_NAMES:
                models[key] = str(path.absolute().parent / Path(value).expanduser())
    return tables
