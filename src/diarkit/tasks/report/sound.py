"""The copy of the audio that a page carries.

It is constant-bitrate MP3, which every browser plays and can seek in exactly.
"""

import base64
import hashlib
import tempfile
from typing import TextIO

import av

from diarkit.audio import Audio
from diarkit.core.grid import RATE
from diarkit.core.turns import Seconds

BIT_RATE = 32_000
PART_BYTES = 3 << 20  # browsers limit the length of one string


def embed(audio: Audio, page: TextIO) -> tuple[Seconds, str]:
    """Write the audio to the page as base64 elements, and return its length and its digest."""
    count, digest = 0, hashlib.sha256()
    with tempfile.TemporaryFile() as mp3:
        with av.open(mp3, "w", "mp3") as container:
            options = {"b": str(BIT_RATE), "compression_level": "7"}
            stream = container.add_stream("mp3", RATE, options, layout="mono")
            assert isinstance(stream, av.AudioStream)
            for block in audio.mono():
                frame = av.AudioFrame.from_ndarray(block.clip(-1, 1)[None], "fltp", "mono")
                frame.rate, frame.pts = RATE, count
                container.mux(stream.encode(frame))
                count += len(block)
                digest.update(block.tobytes())
            container.mux(stream.encode())
        mp3.seek(0)
        while count and (part := base64.b64encode(mp3.read(PART_BYTES)).decode()):
            page.write(f'<script type="text/plain" class="sound">{part}</script>\n')
    return count / RATE, digest.hexdigest()
