"""Give each recording an id and an output of its own, also among the results of earlier runs."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from diarkit.formats.names import as_id, on_any_disk
from diarkit.runtime.folders import distinguishing
from diarkit.tasks.collection import ledger
from diarkit.tasks.collection.ledger import Entry

Names = dict[Path, str]


def plan(
    recordings: dict[Path, Path], folder: Path, suffix: str, overwrite: bool = False
) -> dict[Path, Entry]:
    """Outputs mirror the recordings' names, and ids are their stems, unless those would clash."""
    sources = {path: Path(os.path.abspath(path)) for path in recordings}  # noqa: PTH100
    prints = {source: ledger.fingerprint(source) for source in sources.values()}
    earlier = ledger.read(folder)
    own = _own_entries(prints, earlier, overwrite)

    ids = {source: as_id(source.stem) for source in prints if source not in own}
    ids = _tell_apart(ids, {e.recording: e for e in earlier}, as_id, ("stem", "name"))
    ids |= {source: entries[-1].recording for source, entries in own.items()}

    def alike(entries: Iterable[Entry]) -> dict[str, Entry]:
        return {e.output.removesuffix(suffix): e for e in entries if e.output.endswith(suffix)}

    done = {source: name for source, entries in own.items() for name in alike(entries)}
    names = {
        sources[path]: name.with_suffix("").as_posix()
        for path, name in recordings.items()
        if sources[path] not in done
    }
    names = _tell_apart(names, alike(earlier), on_any_disk, ("name",)) | done
    return {
        path: Entry(names[source] + suffix, as_id(ids[source]), str(source), prints[source])
        for path, source in sources.items()
    }


def _own_entries(prints: Names, earlier: list[Entry], overwrite: bool) -> dict[Path, list[Entry]]:
    """A file is the one that it was if it is unchanged, and in its place or moved from there."""
    by_print = {fingerprint: source for source, fingerprint in prints.items() if fingerprint}
    own: dict[Path, list[Entry]] = defaultdict(list)
    for entry in earlier:
        source = Path(entry.source)
        if prints.get(source) == entry.fingerprint:
            own[source].append(entry)
        elif entry.fingerprint in by_print and ledger.fingerprint(source) != entry.fingerprint:
            own[by_print[entry.fingerprint]].insert(0, entry)
        elif source in prints and overwrite:
            own[source].insert(0, entry)
    return dict(own)


def _tell_apart(
    names: Names, taken: dict[str, Entry], key: Callable[[str], str], tails: Iterable[str]
) -> Names:
    """Names that clash get as much of their path as differs, then each tail, then a number."""
    holders = {key(name): Path(entry.source) for name, entry in taken.items()}

    def clashes() -> Iterable[tuple[list[Path], list[Path]]]:
        groups = defaultdict(list)
        for source, name in names.items():
            groups[key(name)].append(source)
        for name, group in groups.items():
            if len(group) > 1 or name in holders:
                yield group, [holders[name]] if name in holders else []

    for tail in tails:
        for group, others in clashes():
            homes = distinguishing([source.parent for source in group + others])
            for source, home in zip(group, homes, strict=False):
                names[source] = (home / getattr(source, tail)).as_posix()
    used = {*holders, *map(key, names.values())}
    for group, _ in clashes():
        for source in group:
            numbered = (f"{names[source]}.{number}" for number in count(1))
            names[source] = next(name for name in numbered if key(name) not in used)
            used.add(key(names[source]))
    return names
