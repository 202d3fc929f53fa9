import re

import msgspec
import pytest
from conftest import ROOT

import diarkit
from diarkit import DiarkitWarning, Settings


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "mine.toml").write_bytes(text.encode())
        return tmp_path / "mine.toml"

    return write


def test_options_override_the_file_and_the_file_the_preset(config):
    path = config("\ufeff# mine\r\n[cluster]\r\n\tpenalty = 7\r\n\r\n[speakers]\r\nmax = 5\r\n")
    settings = Settings.load(preset="bic-call", config=path)
    assert (settings.cluster.penalty, settings.cluster.energy) == (7, True)
    assert (settings.speakers.min, settings.speakers.max) == (1, 5)
    assert Settings.load(config=path, num_speakers=8).speakers.max == 8


def test_the_users_own_values_hold_for_postprocess_too():
    config = {
        "refine": {"threshold": 9},
        "postprocess": {"stages": ["fuse"], "speakers": {"max": 3}},
    }
    given = Settings.load(config=config).for_given_turns()
    assert (given.refine.threshold, given.stages, given.speakers.max) == (9, {"fuse"}, 3)
    config["postprocess"]["refine"] = {"threshold": 7}
    given = Settings.load(config=config, num_speakers=5, stages=["refine"]).for_given_turns()
    assert (given.refine.threshold, given.stages, given.speakers.max) == (7, {"refine"}, 5)


@pytest.mark.parametrize("preset", ["default", "neural"])
def test_a_preset_saved_by_the_first_release_opens_with_todays_distances(preset):
    with pytest.warns(DiarkitWarning, match="voices.noise.*no longer used"):
        stored = Settings.load(
            preset=preset, config=ROOT / f"tests/cases/release-0.1/{preset}.toml"
        )
    today = Settings.load(preset=preset)
    for old, new in ((stored, today), (stored.for_given_turns(), today.for_given_turns())):
        assert old.voices.merge_under == pytest.approx(new.voices.merge_under)
        assert old.speech == new.speech


def test_keys_that_were_renamed_keep_their_values():
    old = {"resegment": {"slot_weight": 0.25, "loyalty": 0.5}, "voices": {"sample": 2.4}}
    settings = Settings.load(config=old | {"postprocess": {"resegment": {"loyalty": 0.75}}})
    assert (settings.resegment.local_speaker_weight, settings.voices.excerpt) == (0.25, 2.4)
    assert settings.resegment.label_prior == 0.5
    assert settings.for_given_turns().resegment.label_prior == 0.75


def test_an_old_distance_keeps_its_ratio_to_the_presets(example):
    today, raised = Settings.load().voices, Settings.load(config={"voices": {"merge": 0.6}}).voices
    assert raised.merge_under == pytest.approx(2 * today.merge_under)
    assert len(diarkit.diarize(example, config={"voices": {"merge": 3}}).speakers) == 1


@pytest.mark.parametrize("preset", ["neural", "bic-broadcast", "bic-call"])
def test_other_presets_postprocess_with_their_own_stages(preset):
    settings = Settings.load(preset=preset)
    assert settings.for_given_turns().stages == settings.stages


def test_no_postprocess_skips_only_the_gmm_stages():
    assert Settings.load(no_postprocess=True).stages == {"voices", "resegment"}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[cluster]\npenalti = 2", "unknown field `penalti`"),
        ("[clusters]\npenalty = 2", "unknown field `clusters`"),
        ("[cluster]\npenalty = -1", "cluster.penalty"),
        ("[cluster]\npenalty = nan", "cluster.penalty"),
        ("[cluster]\npenalty = 'high'", "cluster.penalty"),
        ("[cluster]\npenalty = 1,5", "line 2"),
        ("cluster = 3", "cluster"),
        ("stages = ['polish']", "'polish'"),
        ("[postprocess]\nvoices.marge = 1", "unknown field `marge`"),
        ("[speakers]\nmin = 3\nmax = 2", "minimum"),
        ("[features]\nwindow = 0.2", "features.window"),
    ],
)
def test_a_bad_setting_is_named(refusal, example, config, text, named):
    line = refusal("run", example, "--config", config(text))
    assert "mine.toml" in line and named in line


def test_counts_that_contradict_each_other_are_refused(refusal, example):
    assert "minimum" in refusal("run", example, "--min-speakers", 3, "--max-speakers", 2)
    assert "minimum" in refusal("run", example, "--num-speakers", 3, "--max-speakers", 2)


def test_the_docs_explain_every_setting():
    documented = set(re.findall(r"`(\w+\.\w+)`", (ROOT / "docs" / "settings.md").read_text()))
    tables = msgspec.to_builtins(Settings.load())
    del tables["stages"], tables["postprocess"]
    assert {f"{name}.{key}" for name, table in tables.items() for key in table} <= documented


def test_set_changes_one_setting_over_the_file(refusal, example):
    changes = ["speakers.max=4", "speakers.min = 2", "changes.method=fixed", "stages=voices,fuse"]
    settings = Settings.load(config={"changes": {"method": "bic", "window": 2}}, set=changes)
    assert (settings.speakers.min, settings.speakers.max) == (2, 4)
    assert (settings.changes.method, settings.changes.window) == ("fixed", 2)
    assert settings.stages == {"voices", "fuse"}
    for text, cause in {
        "sure": "KEY=VALUE",
        "speech.suer=1": "suer",
        "speech.sure=1,5": "sure",
    }.items():
        assert cause in refusal("run", example, "--set", text)
