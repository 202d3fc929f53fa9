from constructed import DEFAULT, features_of, script

from diarkit import Diarization, Turn
from diarkit.algorithms.agglomeration import Limits
from diarkit.features.speakers import speaker_embeddings
from diarkit.stages.identification import identify

TRUTH = script((0, 40), (1, 20), (2, 8))
FEATURES = features_of(TRUTH)
FIRST, SECOND, _ = speaker_embeddings(TRUTH, FEATURES)


def names(labels, enrolled):
    turns = map(Turn, (0, 40, 60), (40, 60, 68), labels)
    named = identify(Diarization("talk", turns), FEATURES, DEFAULT.names, Limits(), enrolled)
    return [turn.speaker for turn in named.turns]


def test_enrolled_speakers_are_named_and_strangers_are_not():
    assert names("abc", {"Bo": SECOND, "Ann": FIRST}) == ["Ann", "Bo", "c"]


def test_of_two_enrolled_speakers_who_sound_alike_neither_is_named():
    assert names("abc", {"Ann": FIRST, "Twin": FIRST}) == ["a", "b", "c"]


def test_a_strangers_long_turn_in_a_named_cluster_is_not_named():
    assert names("aba", {"Ann": FIRST}) == ["Ann", "b", "a"]
