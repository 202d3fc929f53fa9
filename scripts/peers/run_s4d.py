"""Run s4d 0.2.6's BIC recipe on 16 kHz mono PCM files: run_s4d.py OUT_FOLDER WAV...

Needs an environment of its own. s4d imports SIDEKIT and torch, which its BIC code never calls, so
they are stood in for and the MFCCs come from python_speech_features. Like its tutorial, no VAD.
"""

import sys
from pathlib import Path
from unittest.mock import MagicMock

import python_speech_features
import soundfile

UNUSED = ["sidekit", "sidekit.sidekit_wrappers", "sidekit.bosaris", "sidekit.bosaris.idmap"]
UNUSED += ["s4d.utils", "s4d.nnet", "s4d.model_iv", "s4d.scoring", "s4d.viterbi"]
UNUSED += [f"s4d.clustering.{name}" for name in ("hac_clr", "hac_iv", "cc_iv")]
sys.modules.update(dict.fromkeys(UNUSED, MagicMock()))

from s4d.clustering.hac_bic import HAC_BIC  # noqa: E402
from s4d.segmentation import bic_linear, init_seg, segmentation  # noqa: E402

folder, *recordings = map(Path, sys.argv[1:])
(folder / "raw").mkdir(parents=True, exist_ok=True)
for recording in recordings:
    cepstra = python_speech_features.mfcc(*soundfile.read(recording))
    turns = segmentation(cepstra, init_seg(cepstra, recording.stem), 250)
    turns = bic_linear(cepstra, turns, 2, sr=False)
    turns = HAC_BIC(cepstra, turns, 3, sr=False).perform(to_the_end=False)
    with (folder / "raw" / f"{recording.stem}.rttm").open("w") as rttm:
        for turn in turns:
            times = f"{turn['start'] / 100:.2f} {(turn['stop'] - turn['start']) / 100:.2f}"
            line = f"SPEAKER {recording.stem} 1 {times} <NA> <NA> {turn['cluster']} <NA> <NA>"
            print(line, file=rttm)
