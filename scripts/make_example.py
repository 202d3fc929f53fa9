"""Synthesise the bundled conversation with two public-domain Piper voices.

    uv run --group example scripts/make_example.py

Writes the mono recording, the same as a call with one speaker per channel, its exact reference,
and a transcript in Whisper's layout whose word times are spread evenly over each sentence.
"""

import json
from pathlib import Path

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

import diarkit

EXAMPLES = Path(__file__).parents[1] / "examples"
RATE = 16000
PAUSE = 0.6
VOICES = {"host": "ljspeech", "guest": "john"}
SCRIPT = [
    ("host", "Welcome back to the programme, where today we visit the town's sound archive."),
    ("guest", "Thank you for coming down to the cellar, and do mind the boxes on the stairs."),
    ("host", "How many recordings do you keep on all these shelves?"),
    ("guest", "About nine thousand hours, and most of them are interviews with mill workers."),
    ("host", "That is more than a year of listening, so how does anybody find anything?"),
    ("guest", "We first mark who is speaking when, and then the rest of the work goes quickly."),
    ("host", "Then let us take down a tape and hear what they had to say."),
    ("guest", "This one is my favourite, from a weaver who started at the age of fourteen."),
]


def load_voice(name: str) -> PiperVoice:
    model = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", file) for file in (model, f"{model}.json"))
    )


def speak(voice: PiperVoice, text: str) -> np.ndarray:
    chunks = voice.synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0))
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
    audible = np.flatnonzero(np.abs(samples) > 0.02)
    return 0.5 * soxr.resample(samples[audible[0] : audible[-1]], voice.config.sample_rate, RATE)


def transcript_segment(turn: diarkit.Turn, text: str) -> dict[str, object]:
    words = [f" {word}" for word in text.split()]
    letters = np.cumsum([0, *map(len, words)])
    times = (turn.start + turn.duration * letters / letters[-1]).round(2).tolist()
    timed = [{"word": w, "start": times[i], "end": times[i + 1]} for i, w in enumerate(words)]
    return {"start": times[0], "end": times[-1], "text": f" {text}", "words": timed}


def main() -> None:
    voices = {speaker: load_voice(name) for speaker, name in VOICES.items()}
    pause = np.zeros((int(PAUSE * RATE), 2))
    pieces, turns, segments = [pause], [], []
    for speaker, text in SCRIPT:
        start = sum(map(len, pieces)) / RATE
        samples = speak(voices[speaker], text)
        pieces += [np.outer(samples, [name == speaker for name in VOICES]), pause]
        turns.append(diarkit.Turn(start, start + len(samples) / RATE, speaker))
        segments.append({"id": len(segments), **transcript_segment(turns[-1], text)})

    sides = np.concatenate(pieces)
    sides += np.random.default_rng(0).normal(0, 1e-4, sides.shape)
    soundfile.write(EXAMPLES / "conversation.flac", sides.sum(axis=1), RATE)
    soundfile.write(EXAMPLES / "call.flac", soxr.resample(sides, RATE, 8000), 8000)
    diarkit.write(diarkit.Diarization("conversation", turns), EXAMPLES / "conversation.rttm")
    whisper = {"text": "".join(s["text"] for s in segments), "segments": segments, "language": "en"}
    (EXAMPLES / "conversation.json").write_text(json.dumps(whisper) + "\n")


if __name__ == "__main__":
    main()
