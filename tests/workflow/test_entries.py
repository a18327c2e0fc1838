"""Ways into the workflow other than raw parallel text, and ways in that must fail."""

import pytest

from runs import TINY, changed, jobs, run, would_run
from toys import toy_sentences
from wordorder.util.files import read_tokens, write_lines, write_tokens


def test_tokenised_text_and_its_links_stay_together_through_cleaning(tmp_path):
    pairs = [(["x"] * 99, list(range(99))), *toy_sentences(200, 0)]
    write_tokens(tmp_path / "a.no", (words for words, _ in pairs))
    write_tokens(tmp_path / "a.pt", ([f"{words[i]}'s" for i in order] for words, order in pairs))
    write_tokens(tmp_path / "links", ((f"{i}-{j}" for j, i in enumerate(o)) for _, o in pairs))
    corpus = {
        "languages": [False, "pt-BR"],
        "train": [{"files": ["a.no", "a.pt"]}],
        "links": "links",
    }
    config = {
        "name": "own",
        "corpora": {"toy": corpus | {"holdout": {"dev": 9, "test": 9}}},
        "text": {"languages": {False: {"tokenizer": "none"}, "pt": {"tokenizer": "none"}}},
    }
    il = "results/own/il/toy/train.pt-BR"
    assert "align" not in jobs(run(tmp_path, config, il, "--verbose"))
    sources = list(read_tokens(tmp_path / "results/own/corpus/toy/train.no"))
    assert 50 < len(sources) < 182
    assert list(read_tokens(tmp_path / il)) == [[f"{word}'s" for word in s] for s in sources]

    write_lines(tmp_path / "links", ["0-0"] * 200)
    assert "links has 200 lines but the corpus has 201" in run(tmp_path, config, il, fails=True)


def test_an_arpa_file_takes_the_place_of_a_language_model(tmp_path):
    (tmp_path / "mine.arpa").touch()
    config = changed(TINY, smt={"language_model": {"arpa": {"kn": "mine.arpa"}}})
    output = run(tmp_path, config, "smt", "-n", "--verbose")
    assert jobs(output)["language_model"] == 1
    assert "input: mine.arpa" in output


@pytest.mark.parametrize(("unit", "sets"), [("word", 2), ("piece", 1)])
def test_only_when_words_move_has_each_pair_its_own_subwords(tmp_path, unit, sets):
    second = TINY["corpora"]["en-kn"] | {"languages": ["kn", "en"]}
    config = changed(TINY, corpora={"second": second}, probing={"unit": unit})
    planned = would_run(tmp_path, config, "probing")
    assert (planned["sample_wrd"], planned["wrd_examples"]) == (3, sets)


def test_a_hold_out_larger_than_the_corpus_stops_the_run_before_any_long_job(tmp_path):
    corpora = {"en-kn": {"train": [{"generate": 200}]}}
    output = run(tmp_path, TINY | {"corpora": corpora}, "smt", "--verbose", fails=True)
    assert "too small for a hold-out of 3,500 lines" in output
    assert "it has 200 lines" in output
    assert "rule align" not in output


def test_a_misspelt_key_is_named_with_no_traceback(tmp_path):
    output = run(tmp_path, TINY | {"seed": [1]}, fails=True)
    assert "there is no key 'seed'. Did you mean 'seeds'?" in output
    assert "Traceback" not in output


def test_the_training_split_is_aligned_apart_only_for_translation_on_the_hold_out(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def align(pairs, *_):\n    open('calls', 'a').write('x')\n    return ([] for _ in pairs)"
    )
    both = TINY | {"alignment": {"model": "mine.py"}}
    alone = {key: value for key, value in both.items() if key != "smt"}
    links = "results/tiny/align/en-kn/train.links"
    run(tmp_path, alone, links)
    assert (tmp_path / "calls").read_text() == "x"
    run(tmp_path, both, links)
    assert (tmp_path / "calls").read_text() == "x" + "xx"
    assert not would_run(tmp_path, alone, links)
