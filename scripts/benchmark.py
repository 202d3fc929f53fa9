"""Print the tables of docs/benchmarks.md.

    python scripts/benchmark.py WORK_FOLDER [PART...] [--senko PYTHON] [--s4d PYTHON] ...

Needs the data in ../shared. Recordings are assembled in WORK_FOLDER, which takes 6 GB.
"""

import argparse
import warnings
from pathlib import Path

from measuring import accuracy, embeddings, names, speed
from measuring.bench import Bench

from diarkit import DiarkitWarning

PARTS = {
    part.__name__: part
    for part in (
        *(
            embeddings.embeddings,
            accuracy.accuracy,
            accuracy.true_count,
            accuracy.calls,
            accuracy.postprocess,
            names.names,
        ),
        *(speed.speed, speed.sizes, speed.commands, speed.scoring, speed.collection),
    )
}
PEERS = ("senko", "s4d", "pyannote_metrics")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; all by default")
    parser.add_argument("--voice-model", type=Path, help="a local CAM++ file")
    for peer in PEERS:
        option = f"--{peer.replace('_', '-')}"
        parser.add_argument(option, type=Path, metavar="PYTHON", help="of its own environment")
    given = parser.parse_args()
    peers = {peer: getattr(given, peer) for peer in PEERS if getattr(given, peer)}
    warnings.simplefilter("ignore", DiarkitWarning)
    for part in given.parts or PARTS:
        PARTS[part](Bench(given.work, given.voice_model, peers))
