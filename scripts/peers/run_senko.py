"""Run senko 0.2.2 on 16 kHz mono PCM files: run_senko.py OUT_FOLDER WAV...

Needs an environment of its own. Writes its raw and its merged turns to a folder each.
"""

import sys
from pathlib import Path

import senko

folder, *recordings = map(Path, sys.argv[1:])
diarizer = senko.Diarizer(device="cpu", warmup=False)
for recording in recordings:
    result = diarizer.diarize(str(recording)) or {}
    for kind in ("raw", "merged"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
        with (folder / kind / f"{recording.stem}.rttm").open("w") as rttm:
            for turn in result.get(f"{kind}_segments", []):
                times = f"{turn['start']:.3f} {turn['end'] - turn['start']:.3f}"
                line = f"SPEAKER {recording.stem} 1 {times} <NA> <NA> {turn['speaker']} <NA> <NA>"
                print(line, file=rttm)
