"""Settings files of release 0.1, in today's keys."""

from typing import Any

from diarkit.errors import listing, warn

Tables = dict[str, Any]

RETIRED = ("noise", "crowding", "reunion", "centring", "blend")
NEVER = 2.0  # no two voices are further apart; the old `split` was 0 for that
RENAMED = {
    "voices": {"sample": "excerpt"},
    "resegment": {"slot_weight": "local_speaker_weight", "loyalty": "label_prior"},
}
RESCALED = {"draft": "draft_under", "merge": "merge_under", "split": "split_over"}
# What the old keys were in each preset, for `run` and for `postprocess`.
DEFAULT = {"draft": (0.13, 0.13), "merge": (0.3, 0.3), "split": (0.5, 0.5)}
NEURAL = DEFAULT | {"merge": (0.6, 0.52), "split": (0.5, 0.6)}


def migrated(tables: Tables, presets: Tables, source: str) -> Tables:
    """The distances have another scale now, so each keeps its ratio to the preset's value."""
    old = DEFAULT if presets["models"]["voice"] == "built-in" else NEURAL

    def updated(table: Tables, now: Tables, column: int) -> Tables:
        table = _renamed(table)
        if not isinstance(given := table.get("voices"), dict):
            return table
        if retired := [f"voices.{key}" for key in RETIRED if key in given]:
            warn(f"{source}: {listing(retired)}: no longer used, as each recording gives its own")
        kept = {key: value for key, value in given.items() if key not in RETIRED}
        for key, new in RESCALED.items():
            if isinstance(kept.get(key), int | float):
                usual = now[new] or presets["voices"][new]  # `postprocess` has no draft
                ratio = kept.pop(key) / old[key][column]
                kept.setdefault(new, NEVER if key == "split" and not ratio else usual * ratio)
        return table | {"voices": kept}

    tables = updated(tables, presets["voices"], 0)
    if isinstance(given := tables.get("postprocess"), dict):
        now = presets["voices"] | presets["postprocess"]["voices"]
        tables |= {"postprocess": updated(given, now, 1)}
    return tables


def _renamed(tables: Tables) -> Tables:
    return tables | {
        name: {keys.get(key, key): value for key, value in table.items()}
        for name, keys in RENAMED.items()
        if isinstance(table := tables.get(name), dict)
    }
