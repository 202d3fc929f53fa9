"""The time grid. Audio is analysed at 16 kHz in 10 ms frames, and decoded in 80 ms steps."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

RATE = 16000
HOP = 160
STEP = 8
