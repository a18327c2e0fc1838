import pytest
import yaml

from toys import write_documented_components
from wordorder.config.load import SIZES, load_study
from wordorder.config.systems import smt_systems
from wordorder.errors import UserError
from wordorder.plan.probing import ProbingPlan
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
    return load_study(yaml.safe_load(text), **options)


def test_the_users_value_lies_over_the_sizes_and_that_over_the_default():
    pointer = load(PAIR + "size: base\nmodels: {pointer: {steps: 7}}").models["pointer"]
    assert (pointer.steps, pointer.schedule, pointer.average) == (7, "inverse-sqrt", 1)


@pytest.mark.parametrize("size", ["quick", "demo", "small", "medium", "base"])
def test_each_size_is_a_valid_config_and_starts_no_study(size):
    spelt_out = load(PAIR + yaml.safe_dump(SIZES[size] | {"size": size}))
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
        (PAIR + "seeds: [1, 1]", "seeds: .1, 1. has an item twice"),
        (PAIR + "smt: 3", "smt: 3 should be a dictionary. The study of phrase"),
        (PAIR + "models: {wrd: {steps: few}}", "wrd.steps: 'few' should be a valid integer"),
        (PAIR.replace("generate", "generat"), r"train\[1\]: there is no key 'generat'"),
        (PAIR.replace("en-kn", "en/kn"), "Use letters, digits"),
        (PAIR.replace("name: a", ""), "top level: add 'name'"),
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
        (PAIR.replace("generate: 9", "files: [a]"), "'files' needs one for each language"),
        (PAIR.replace("generate: 9", "{file: a, columns: [1]}"), "'columns' needs one for each"),
        (PAIR.replace("generate: 9", "{files: [a, a], members: [x]}"), "takes one archive's"),
        (PAIR.replace("generate: 9", "{file: a, format: jsonlines}"), "Did you mean 'jsonl'"),
        (PAIR.replace("generate: 9", "{file: a, header: false, columns: [x, y]}"), "be numbers"),
        (PAIR.replace("generate: 9", f"{{files: [a, a], md5: {'a' * 32}}}"), "is for one 'file'"),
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
        (
            PAIR + "alignment: {model: pretrained, threshold: 2.0}",
            "threshold: 2.0 should be less than 1. For `pretrained`",
        ),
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


def test_a_component_declares_its_own_options(tmp_path):
    code = (tmp_path / "conv.py").read_text()
    assert "OPTIONS" in code
    text = PAIR + "probing: {encoders: [san, ./conv.py], conditions: [wrd]}\n"

    def options(more=""):
        return [network.config.options for network in ProbingPlan(load(text + more)).detectors()]

    assert options() == [{}, {"window": 5}]
    assert options("models: {wrd: {options: {window: 3}}}") == [{}, {"window": 3}]
    with pytest.raises(UserError, match=r"nothing declares 'windw'\. Did you mean 'window'"):
        options("models: {wrd: {options: {windw: 3}}}")


def test_keys_of_earlier_releases_still_open():
    warnings, old = [], "{model: pretrained, add_agreed: true, bf16: false}"
    study = load(f"{PAIR}alignment: {old}\nanalysis: {{alignment: {old}}}", warn=warnings.append)
    assert [aligner.precision for aligner in study.aligners] == ["fp32"] * 2
    assert "add_agreed is ignored" in warnings[0]


def test_only_the_reordering_study_has_the_leak_free_il_unless_the_config_names_one():
    study = load(PAIR + "smt: {}")
    assert (study.il.leaks, study.smt.il.leaks, study.alignment.model) == (False, True, "eflomal")
    for given in "{attach: previous, ties: keep}", "{attach: random, ties: shuffle}":
        study = load(f"{PAIR}smt: {{}}\nil: {given}")
        assert study.il == study.smt.il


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
