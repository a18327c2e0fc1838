import pytest
import yaml

from runs import ROOT
from wordorder.config.check import load_study
from wordorder.config.resolve import language_settings, plain
from wordorder.errors import UserError

PAIR = "name: a\ncorpora: {en-kn: {train: [generate: 9]}}\n"


@pytest.fixture(autouse=True)
def in_a_folder_with_two_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").touch()
    (tmp_path / "b").touch()


def load(text, **options):
    return load_study(yaml.safe_load(text), ROOT / "workflow" / "schemas", **options)


def test_the_users_value_lies_over_the_sizes_and_that_over_the_default():
    pointer = load(PAIR + "size: base\nmodels: {pointer: {steps: 7}}")["models"]["pointer"]
    assert (pointer["steps"], pointer["schedule"], pointer["average"]) == (7, "inverse-sqrt", 1)


@pytest.mark.parametrize("size", ["demo", "small", "medium", "base"])
def test_each_size_is_a_valid_config_and_starts_no_study(size):
    sizes = yaml.safe_load((ROOT / "workflow" / "schemas" / "sizes.yaml").read_text())
    spelt_out = load(PAIR + yaml.safe_dump(sizes[size] | {"size": size}))
    assert spelt_out["models"] == load(PAIR + f"size: {size}")["models"]
    assert not load(PAIR + f"size: {size}").keys() & {"reordering", "smt", "probing"}


def test_yamls_surprises_are_undone():
    study = load(
        "name: 2026\ncorpora: {x: {languages: [no, zh_Hans], train: [files: [a, b]]}}\nsmt:\n"
        "text: {languages: {no: {truecase: no}}}\nmodels: {wrd: {learning_rate: 3e-3, steps: 1e3}}"
    )
    assert (study["name"], study["smt"]["corpora"]) == ("2026", ["x"])
    assert study["corpora"]["x"]["languages"] == ["no", "zh_Hans"]
    assert {"learning_rate": 0.003, "steps": 1000}.items() <= study["models"]["wrd"].items()
    assert language_settings(study, "no")["truecase"] is False
    assert language_settings(study, "zh_Hans")["tokenizer"] == "characters"


def test_codes_may_be_in_capitals():
    study = load(PAIR.replace("en-kn", "EN-KN"))
    assert language_settings(study, "KN")["tokenizer"] == "indic"


@pytest.mark.parametrize(
    ("languages", "probing", "conditions"),
    [
        ("[en, kn]", "{}", "wrd nmt untrained"),
        ("[en, kn]", "{pretrained: [b]}", "wrd nmt untrained pretrained"),
        ("[en]", "{}", "wrd untrained"),
        ("[en]", "{pretrained: [b]}", "pretrained"),
    ],
)
def test_the_conditions_follow_from_what_there_is(languages, probing, conditions):
    corpora = f"corpora: {{x: {{languages: {languages}, train: [file: a]}}}}"
    assert (
        load(f"name: a\n{corpora}\nprobing: {probing}")["probing"]["conditions"]
        == conditions.split()
    )


def test_a_corpus_waits_for_its_folder():
    text = PAIR.replace("}}", "}, en-ja: {train: [file: a], needs_folder: Apply.}}") + "smt: {}"
    warnings = []
    assert load(text, warn=warnings.append)["smt"]["corpora"] == ["en-kn"]
    assert warnings == ["The smt study runs without en-ja. Apply."]
    with pytest.raises(UserError, match=r"en-ja: Apply\."):
        load(text.replace("smt: {}", "smt: {corpora: [en-ja]}"))
    found = load(text.replace("needs_folder", "folder: ., needs_folder"))
    assert found["corpora"]["en-ja"]["train"] == [{"file": "./a"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAIR + "models: {pointer: {step: 1}}", "models.pointer: .*'step'. Did you mean 'steps'"),
        (PAIR + "size: smal", "size: 'smal' is not allowed. Did you mean 'small'"),
        (PAIR + "seeds: 1", "seeds: this must be a list"),
        (PAIR + "smt: {corpora: [en-km]}", "no corpus 'en-km'. Did you mean 'en-kn'"),
        (PAIR + "models: {wrd: {heads: 3}}", "'heads' .3. must be even"),
        (PAIR + "models: {probe: {width: 8}}", "models.probe.width: a frozen encoder's shape"),
        (PAIR + "text: {languages: {de: {}}}", "no corpus has this language"),
        (PAIR + "probing: {language: de}", "the corpus 'en-kn' has no 'de'"),
        (PAIR + "probing: {pretrained: [x], unit: piece}", "need 'unit: word'"),
        (PAIR + "probing: {pretrained: [./x]}", r"\./x does not exist"),
        (PAIR + "probing: {pretrained: [rnn]}", "too like another's, or an encoder's"),
        (PAIR + "probing: {conditions: [pretrained]}", "go together"),
        (PAIR + "probing: {extra_tests: {t: {x: a, y: c}}}", "extra_tests.t: c does not exist"),
        (PAIR + "smt: {language_model: {arpa: {de: a}}}", "no corpus with 'de'"),
        (PAIR + "smt: {language_model: {arpa: {en: a}, text: {en: [file: a]}}}", "has both"),
        (PAIR.replace("en-kn", "mine"), r"add 'languages: \[en, de\]'"),
        (PAIR.replace("generate: 9", "files: [a]"), "a file for each language"),
        (PAIR.replace("generate: 9", "files: [a, c]"), r"train\[1\]: c does not exist"),
        (PAIR.replace("generate: 9", "{file: a, generate: 9}"), "exactly one of"),
        (PAIR.replace("train:", "links: a, train:"), "set 'tokenizer: none'"),
    ],
)
def test_a_fault_is_named_with_its_place_and_cure(text, message):
    with pytest.raises(UserError, match=message):
        load(text)


def test_settings_do_not_depend_on_the_order_of_their_keys():
    assert repr(plain({"b": (1,), "a": {"y": 1, "x": 2}})) == repr(plain(a={"x": 2, "y": 1}, b=[1]))
