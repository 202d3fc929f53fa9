"""Print a table of docs/benchmarks.md, for any sets of recordings with references.

    python scripts/benchmark.py PART MANIFEST... [--senko PYTHON] [--s4d PYTHON] ...

scripts/manifests.py describes manifests, and makes them.
"""

import argparse
import warnings
from pathlib import Path

from measuring import accuracy, archives, confidence, editor, embeddings, live, names, papers, speed
from measuring.bench import Bench, read_sets

from diarkit import DiarkitWarning

PARTS = {
    part.__name__: part
    for part in (
        *(accuracy.accuracy, accuracy.true_count, accuracy.channels, accuracy.postprocess),
        *(accuracy.known, confidence.confidence, editor.editor),
        *(embeddings.embeddings, names.names, papers.calls, papers.broadcasts),
        *(archives.links, archives.archive_costs, archives.tuning),
        *(live.live, live.live_costs),
        *(speed.speed, speed.sizes, speed.commands, speed.scoring, speed.collection),
    )
}
PEERS = ("senko", "s4d", "pyannote_metrics")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("manifests", type=Path, nargs="*")
    parser.add_argument("--work", type=Path, default=Path("work"), help="for files made on the way")
    parser.add_argument("--voice-model", type=Path, help="a local CAM++ file")
    parser.add_argument("--speakers", type=Path, help="a manifest of people, for names and sizes")
    for peer in PEERS:
        option = f"--{peer.replace('_', '-')}"
        parser.add_argument(option, type=Path, metavar="PYTHON", help="of its own environment")
    given = parser.parse_args()
    if not given.manifests and given.part != "editor":
        parser.error(f"{given.part} needs a manifest")
    if given.part == "names" and not given.speakers:
        parser.error("names needs --speakers")
    peers = {peer: getattr(given, peer) for peer in PEERS if getattr(given, peer)}
    warnings.simplefilter("ignore", DiarkitWarning)
    given.work.mkdir(parents=True, exist_ok=True)
    sets = read_sets(given.manifests)
    PARTS[given.part](Bench(given.work, sets, given.voice_model, given.speakers, peers))
