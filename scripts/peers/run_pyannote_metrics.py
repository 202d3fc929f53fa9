"""Print DER by pyannote.metrics, at a collar of 0.25 s: run_pyannote_metrics.py REF HYP UEM"""

import sys

from pyannote.database.util import load_rttm, load_uem
from pyannote.metrics.diarization import DiarizationErrorRate

reference, hypothesis, regions = (
    load_rttm(sys.argv[1]),
    load_rttm(sys.argv[2]),
    load_uem(sys.argv[3]),
)
metric = DiarizationErrorRate(collar=0.5)  # its collar is the width of both sides
for recording in reference:
    metric(reference[recording], hypothesis[recording], uem=regions[recording])
print(f"{100 * abs(metric):.2f}")
