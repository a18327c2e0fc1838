import itertools
import shutil
import subprocess
import sys

import pytest

from phrase_systems import phrase_engine
from runs import ROOT
from wordorder.config.sections import Search
from wordorder.errors import UserError
from wordorder.util.files import read_json, read_tokens, write_json

QUICK = Search(stack_size=20)


def system_of(files, search=QUICK):
    return phrase_engine(files.table, files.lm, files.weights, search)


@pytest.fixture
def copy(toy, tmp_path):
    for name in ("table", "lm"):
        shutil.copytree(getattr(toy, name), tmp_path / name)
    shutil.copy(toy.weights, tmp_path)
    return [tmp_path / name for name in ("table", "lm", "weights")]


def test_a_translation_depends_on_no_other_sentence_nor_on_the_workers(toy):
    sentences = [["zebu", *words] for words in itertools.islice(read_tokens(toy.dev), 40)]
    alone = [next(system_of(toy).translate([words])) for words in sentences]
    assert list(system_of(toy).translate(sentences)) == alone
    assert list(system_of(toy).translate(sentences[::-1], workers=2)) == alone[::-1]


def test_a_sentence_is_translated_before_the_next_is_read(toy):
    sentences = read_tokens(toy.dev)
    assert all(itertools.islice(system_of(toy).translate(sentences), 3))
    assert len(list(sentences)) == 197


def test_a_moved_and_read_only_system_translates_alike(toy, copy, tmp_path):
    for path in tmp_path.glob("*/*"):
        path.chmod(0o444)
    sentences = list(read_tokens(toy.dev))[:10]
    moved = phrase_engine(*copy, QUICK)
    assert list(moved.translate(sentences)) == list(system_of(toy).translate(sentences))


def test_the_tightest_limits_still_give_a_translation(toy):
    assert all(system_of(toy, Search(60, 1, 1)).translate(read_tokens(toy.dev)))


@pytest.mark.parametrize("seen", [True, False])
def test_odd_tokens_blank_lines_and_long_lines_survive(train, caplog, seen):
    odd = ["|||", "<s>", "</s>", "<unk>", "NULL", "[x]", "&amp;", "&", "\\end\\", "a\x00b"]
    lines = [[], odd, [], odd * 60]
    words = odd if seen else ["other"]
    files = train([(words, words, [(i, i) for i in range(len(words))])])
    assert list(system_of(files).translate(lines)) == lines
    assert "600 words in pieces" in caplog.text


def test_a_corpus_without_links_gives_a_system_that_copies(train):
    system = system_of(train([(["a"], ["x"], [])]))
    assert list(system.translate([["a", "x", "b"]])) == [["a", "x", "b"]]
    assert list(system.translate([])) == []


@pytest.mark.parametrize("damage", ["missing", "cut", "empty"])
def test_any_damaged_file_is_named(copy, tmp_path, damage):
    for path in [*tmp_path.glob("*/*"), copy[2]]:
        whole = path.read_bytes()
        path.unlink()
        if damage != "missing":
            path.write_bytes(whole[: len(whole) // 2] if damage == "cut" else b"")
        with pytest.raises(UserError) as refusal:
            phrase_engine(*copy, QUICK)
        assert str(path) in str(refusal.value)
        path.write_bytes(whole)


def test_swapped_folders_and_other_formats_are_refused(copy):
    table, lm, weights = copy
    with pytest.raises(UserError, match="holds a language model, where a phrase table"):
        phrase_engine(lm, table, weights, QUICK)
    write_json(lm / "contents.json", read_json(lm / "contents.json") | {"version": 99})
    with pytest.raises(UserError, match="is in format 99"):
        phrase_engine(*copy, QUICK)


@pytest.mark.parametrize(
    "setting",
    [("distortion_limit", -1), ("distortion_limit", 61), ("stack_size", 0), ("table_limit", 0)],
)
def test_impossible_limits_are_refused(toy, setting):
    with pytest.raises(ValueError, match=setting[0]):
        system_of(toy, Search(**dict([setting])))


def test_jobs_import_no_library_that_they_do_not_need():
    script = """
import sys
from wordorder.lm import kneser_ney
from wordorder.lm import ngram
from wordorder.translation.phrase.table import phrase_table
from wordorder.translation.phrase.table import moses_tables
from wordorder.translation.phrase.table import phrase_table
from wordorder.translation import examples
assert "numba" not in sys.modules
from wordorder.translation import system
from wordorder.translation.phrase import engine
assert not {"sacrebleu", "torch"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT / "workflow")
