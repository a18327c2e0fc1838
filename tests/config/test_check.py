import dataclasses

import pytest
import yaml

from runs import ROOT
from toys import write_documented_components
from wordorder.config import sections
from wordorder.config.load import load_study
from wordorder.config.models import ModelSettings
from wordorder.config.systems import smt_systems
from wordorder.errors import UserError
from wordorder.text.languages import resolved

PAIR = "name: a\ncorpora: {en-kn: {train: [generate: 9]}}\n"
OUTPUT = "outputs:\n- {name: mine, study: smt, testset: en-kn/test, language: kn, file: a}\n"


@pytest.fixture(autouse=True)
def in_a_folder_with_some_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").touch()
    (tmp_path / "b").touch()
    write_documented_components(tmp_path)


def load(text, **options):
    return load_study(yaml.safe_load(text), ROOT / "workflow" / "schemas", **options)


def test_the_users_value_lies_over_the_sizes_and_that_over_the_default():
    pointer = load(PAIR + "size: base\nmodels: {pointer: {steps: 7}}").models["pointer"]
    assert (pointer.steps, pointer.schedule, pointer.average) == (7, "inverse-sqrt", 1)


@pytest.mark.parametrize("size", ["quick", "demo", "small", "medium", "base"])
def test_each_size_is_a_valid_config_and_starts_no_study(size):
    sizes = yaml.safe_load((ROOT / "workflow" / "schemas" / "sizes.yaml").read_text())
    spelt_out = load(PAIR + yaml.safe_dump(sizes[size] | {"size": size}))
    assert spelt_out.models == load(PAIR + f"size: {size}").models
    assert not load(PAIR + f"size: {size}").studies


def test_yamls_surprises_are_undone():
    study = load(
        "name: 2026\ncorpora: {x: {languages: [no, zh_Hans], train: [files: [a, b]]}}\nsmt:\n"
        "text: {languages: {no: {truecase: no}}}\nmodels: {wrd: {learning_rate: 3e-3, steps: 1e3}}"
    )
    assert (study.name, study.smt.corpora) == ("2026", ["x"])
    assert study.corpora["x"].languages == ["no", "zh_Hans"]
    assert {"learning_rate": 0.003, "steps": 1000}.items() <= vars(study.models["wrd"]).items()
    assert resolved(study.language("no")).truecase is False
    assert resolved(study.language("zh_Hans")).tokenizer == "icu"


def test_values_that_the_command_line_leaves_as_strings_are_read():
    study = load(PAIR + "alignment: {stem: '4'}\ntext: {repair: 'False', max_tokens: 'null'}")
    assert (study.alignment.stem, study.text.repair, study.text.max_tokens) == (4, False, None)


def test_codes_may_be_in_capitals():
    study = load(PAIR.replace("en-kn", "EN-KN"))
    assert resolved(study.language("KN")).tokenizer == "indic"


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
    assert load(f"name: a\n{corpora}\nprobing: {probing}").probing.conditions == conditions.split()


def test_a_corpus_waits_for_its_folder():
    text = PAIR.replace("}}", "}, en-ja: {train: [file: a], needs_folder: Apply.}}") + "smt: {}"
    warnings = []
    assert load(text, warn=warnings.append).smt.corpora == ["en-kn"]
    assert warnings == ["The smt study runs without en-ja. Apply."]
    with pytest.raises(UserError, match=r"en-ja: Apply\."):
        load(text.replace("smt: {}", "smt: {corpora: [en-ja]}"))
    found = load(text.replace("needs_folder", "folder: ., needs_folder"))
    assert found.corpora["en-ja"].train == [{"file": "./a"}]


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
        (PAIR.replace("en-kn", "en-en"), "both sides are 'en'"),
        (PAIR.replace("en-kn", "en-EN"), "both sides are 'en'"),
        (PAIR + "models: {pointr: {steps: 1}}", "no key 'pointr'. Did you mean 'pointer'"),
        (
            PAIR + "probing: {encoders: [rn]}",
            "probing.encoders: There is no encoder 'rn'. Did you mean 'rnn'",
        ),
        (PAIR + "probing: {encoders: [./cnv.py]}", r"\./cnv\.py is no \.py file"),
        (PAIR + "probing: {encoders: [dice.py]}", "does not define `Sublayer`"),
        (PAIR + "probing: {encoders: [conv.py, ./conv.py]}", "'conv' would name two things"),
        (PAIR + "reordering: {systems: [pointer-constrained]}", "only ever permutes"),
        (PAIR + "smt: {systems: [lexicalised]}", "Did you mean 'lexicalized'"),
        (PAIR + "smt: {systems: [transfer]}", "There is no system 'transfer'"),
        (PAIR + "smt: {systems: [preorder+guided]}", r"no system 'preorder\+guided'"),
        (PAIR + "alignment: {model: pretrained, threshold: 2.0}", "between 0 and 1"),
        (PAIR + "smt: {systems: [monotone+sorter]}", "There is no reorderer 'sorter'"),
        (PAIR + "alignment: {model: fast-align}", "Did you mean 'fast_align'"),
        (PAIR.replace("train:", "tests: {dev: [file: a]}, train:"), "tests.dev: the workflow has"),
        (
            PAIR.replace("train:", "tests: {news: [file: c]}, train:"),
            r"news\[1\]: c does not exist",
        ),
        (PAIR.replace("train:", "references: {tset: {en: [a]}}, train:"), "Did you mean 'test'"),
        (PAIR.replace("train:", "references: {test: {de: [a]}}, train:"), "no language 'de'"),
        (PAIR + OUTPUT, "has no 'smt' study"),
        (PAIR + "smt:\n" + OUTPUT.replace("/test", "/tests"), "Did you mean 'en-kn/test'"),
        (PAIR + "smt:\n" + OUTPUT.replace("kn, file", "de, file"), "writes no 'de'"),
        (PAIR + "smt:\n" + OUTPUT.replace("mine", "monotone"), "one of this study's own"),
        (PAIR + "smt:\n" + OUTPUT.replace("mine", "'=1+1'"), "starts with a letter or a digit"),
        (PAIR + "smt:\n" + OUTPUT + OUTPUT[9:], "has this test set and language already"),
    ],
)
def test_a_fault_is_named_with_its_place_and_cure(text, message):
    with pytest.raises(UserError, match=message):
        load(text)


def test_a_setting_that_a_model_does_not_read_is_a_warning():
    warnings = []
    load(PAIR + "models: {pointer: {label_smoothing: 0.1}, wrd: {beam: 2}}", warn=warnings.append)
    assert [warning.split(" has no effect")[0] for warning in warnings] == [
        "models.pointer.label_smoothing",
        "models.wrd.beam",
    ]


def test_each_system_has_its_distortion_limit():
    warnings, systems = [], "[lexicalized, preorder+lexicalized-wide, guided, transfer+pairwise]"
    study = load(PAIR + f"smt: {{systems: {systems}, wide_limit: 5}}", warn=warnings.append)
    assert [s.search(study.smt).distortion_limit for s in smt_systems(study)] == [6, 5, 5, 0]
    assert warnings == ["'smt.wide_limit' (5) is no wider than 'distortion_limit' (6)."]


def test_a_users_reorderer_has_its_own_settings_over_the_pointers():
    study = load(
        PAIR + "reordering: {systems: [./sorter.py]}\nsmt: {systems: [monotone+sorter]}\n"
        "models: {pointer: {steps: 7, width: 8}, sorter: {width: 16}}"
    )
    assert (study.models["sorter"].steps, study.models["sorter"].width) == (7, 16)
    (system,) = smt_systems(study)
    assert (system.name, system.tuned.name) == ("monotone+sorter", "monotone")
    assert system.reorderer.network.path.name == "sorter.py"


def test_the_schema_and_the_classes_have_the_same_keys_and_only_the_classes_defaults():
    text = (ROOT / "workflow" / "schemas" / "config.schema.yaml").read_text()
    assert " default:" not in text
    schema = yaml.safe_load(text)
    top, shared = schema["properties"], schema["$defs"]
    nodes = {
        sections.Study: schema,
        ModelSettings: shared["model"],
        sections.Corpus: shared["corpus"],
    }
    nodes |= {sections.Alignment: shared["alignment"]}
    nodes |= {sections.Output: shared["output"], sections.Policy: shared["il"]}
    named = ["reordering", "smt", "probing", "text", "analysis", "report", "resources"]
    nodes |= {getattr(sections, name.title()): top[name] for name in named}
    for name in "phrases", "language_model", "search", "tuning":
        nodes[getattr(sections, name.title().replace("_", ""))] = top["smt"]["properties"][name]
    for section, node in nodes.items():
        # Only commands name an aligner's device. A job takes the one that it is given.
        fields = {field.name for field in dataclasses.fields(section)} - {"device"}
        assert fields == node["properties"].keys()


GOLD = PAIR.replace("9]", "9], gold: {files: [a, b], links: a}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOLD.replace("links: a", "links: c"), "gold: c does not exist"),
        (GOLD.replace("[a, b]", "[a]"), "'files' needs two files"),
        (GOLD.replace("gold:", "folder: x, gold:"), "gold: x/b does not exist"),
        (GOLD.replace("gold:", "languages: [en], gold:"), "links join two languages"),
        (GOLD.replace("gold:", "links: a, gold:"), "has its own 'links'"),
        (PAIR + "alignment: {checkpoint: other}", "go with the model 'pretrained'"),
        (PAIR + "alignment: {model: pretrained, checkpoint: ./c}", "./c is no folder"),
    ],
)
def test_faults_of_gold_links_and_of_the_aligner(text, message):
    with pytest.raises(UserError, match=message):
        load(text)


def test_a_presets_stem_does_not_stop_the_pretrained_aligner():
    warnings = []
    load(GOLD + "alignment: {model: pretrained, stem: 4}", warn=warnings.append)
    assert warnings == ["The aligner 'pretrained' reads whole words, so 'stem' has no effect."]
