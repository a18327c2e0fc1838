import random
import sys

import pytest

from wordorder.align.directional import MAX_LENGTH, align
from wordorder.align.links import parse_links
from wordorder.align.symmetrise import symmetrise_files
from wordorder.errors import UserError
from wordorder.sources.demo.grammar import generate_aligned
from wordorder.util.files import read_lines, write_lines, write_tokens

# Like fast_align, it reads `source ||| target`. Its link tells the lengths and the direction.
STAND_IN = """
import os, sys
flag, path, *options = sys.argv[1:]
assert flag == "-i" and options[:3] == ["-d", "-o", "-v"] and options[3:] in ([], ["-r"])
assert os.environ["OMP_NUM_THREADS"] == "1"
for line in open(path):
    source, target = (side.split() for side in line.split(" ||| "))
    print("0-0" if "-r" in options else f"{len(source) - 1}-{len(target) - 1}")
"""


@pytest.fixture
def aligned(tmp_path):
    """Align parts, each a list of (source, target) lines, and return each part's lines of links."""

    def aligned(*parts, reverse=False, **options):
        sources, targets, outputs = (
            [tmp_path / f"part {n}.{kind}" for n in range(len(parts))]
            for kind in ("source", "target", "links")
        )
        for part, source, target in zip(parts, sources, targets, strict=True):
            write_lines(source, [pair[0] for pair in part])
            write_lines(target, [pair[1] for pair in part])
        align(sources, targets, outputs, reverse=reverse, **options)
        return [list(read_lines(output)) for output in outputs]

    return aligned


def rotations(words):
    """Return pairs whose target is the source with its first word moved to the end."""
    rng = random.Random(0)
    sentences = [rng.sample(words, 3) for _ in range(300)]
    return [(f"{a} {b} {c}", f"{b} {c} {a}") for a, b, c in sentences]


def symmetrised(source, target, folder):
    for name in "forward", "reverse":
        align([source], [target], [folder / name], reverse=name == "reverse")
    symmetrise_files(folder / "forward", folder / "reverse", folder / "links", workers=1)
    return list(read_lines(folder / "links"))


def program(folder, code):
    path = folder / "fast align"
    path.write_text(f"#!{sys.executable}\n{code}")
    path.chmod(0o755)
    return str(path)


def test_the_links_are_those_of_the_original_tools(moses, tmp_path):
    ours = symmetrised(moses / "corpus/train.en.gz", moses / "corpus/train.kn.gz", tmp_path)
    theirs = read_lines(moses / "align/train.en-kn.grow-diag-final-and.gz")
    assert sum(a == b for a, b in zip(ours, theirs, strict=True)) >= 0.995 * len(ours)


def test_most_true_links_of_the_generated_corpus_are_found(tmp_path):
    english, kannada, true_links = zip(*generate_aligned(2000, seed=1), strict=True)
    write_tokens(tmp_path / "en", english)
    write_tokens(tmp_path / "kn", kannada)
    lines = symmetrised(tmp_path / "en", tmp_path / "kn", tmp_path)
    found = {(n, link) for n, line in enumerate(lines) for link in parse_links(line)}
    true = {(n, link) for n, links in enumerate(true_links) for link in links}
    recall, precision = len(found & true) / len(true), len(found & true) / len(found)
    assert recall > 0.8
    assert precision > 0.75


@pytest.mark.parametrize("reverse", [False, True])
def test_links_are_source_first_in_both_directions(aligned, reverse):
    [lines] = aligned(rotations("abcdefghijkl"), reverse=reverse)
    assert {frozenset(parse_links(line)) for line in lines} == {frozenset([(0, 2), (1, 0), (2, 1)])}


@pytest.mark.parametrize("reverse", [False, True])
def test_eflomal_finds_links_far_from_the_diagonal_and_the_same_each_time(aligned, reverse):
    rng = random.Random(0)
    sentences = [rng.sample("abcdefghijklmnopqrst", 6) for _ in range(500)]
    pairs = [(" ".join(words), " ".join(words[3:] + words[:3])) for words in sentences]
    [lines] = aligned(pairs, reverse=reverse, model="eflomal")
    true = {(i, (i + 3) % 6) for i in range(6)}
    assert sum(set(parse_links(line)) == true for line in lines) > 475
    assert aligned(pairs, reverse=reverse, model="eflomal") == [lines]


def test_forms_of_one_stem_are_aligned_as_one_word(aligned):
    pairs = rotations(["owl", "fox", "elk", "bat", "hen"])
    forms = [(f"{a.title()}{n}", f"{b}{n}") for n, (a, b) in enumerate(pairs)]
    assert aligned(forms, stem=3) == aligned(pairs) != aligned(forms)


def test_reserved_words_are_ordinary(aligned):
    reserved = ["NULL", "|||", "<unk>", "</s>", "UNKNOWN_WORD", "a\0b", "a\0c", "[x]"]
    assert aligned(rotations(reserved)) == aligned(rotations("abcdefgh"))


def test_parts_are_trained_together_and_written_apart(aligned):
    pairs = rotations("abcdefgh")
    [whole] = aligned(pairs)
    assert aligned(pairs[:-1], [], pairs[-1:]) == [whole[:-1], [], whole[-1:]]


def test_empty_and_overlong_pairs_keep_their_lines(aligned, caplog):
    pairs = rotations("abcdefgh")
    [clean] = aligned(pairs)
    assert not caplog.messages
    unfit = [("", "a"), ("a", " "), ("a " * (MAX_LENGTH + 1), "a")]
    assert aligned(pairs[:5] + unfit + pairs[5:]) == [[*clean[:5], "", "", "", *clean[5:]]]
    assert "3 of 303 pairs get no links" in caplog.text
    assert "line 6" in caplog.text


def test_a_pair_of_the_greatest_length_is_aligned(aligned):
    [lines] = aligned([("a " * MAX_LENGTH, "x"), ("b", "y")], reverse=True)
    assert all(lines)


def test_a_corpus_with_nothing_to_align_keeps_its_lines(aligned):
    assert aligned([("", "x")]) == [[""]]


def test_sides_of_different_length_give_both_counts(tmp_path):
    write_lines(tmp_path / "source", ["a", "b"])
    write_lines(tmp_path / "target", ["x"])
    with pytest.raises(UserError, match=r"target has 1 lines but .*source has 2"):
        align([tmp_path / "source"], [tmp_path / "target"], [tmp_path / "links"], reverse=False)


def test_the_original_program_gets_the_pairs_and_the_options(aligned, tmp_path):
    parts = [("a ||| b", "x y"), ("", "x")], [("a", "x y z")]
    binary = program(tmp_path, STAND_IN)
    assert aligned(*parts, binary=binary) == [["2-1", ""], ["0-2"]]
    assert aligned(*parts, binary=binary, reverse=True) == [["0-0", ""], ["0-0"]]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("raise SystemExit('out of memory')", r"(?s)failed with status 1.*out of memory"),
        ("print('0-0')", "wrote 1 lines for 2 sentence pairs"),
    ],
)
def test_a_failing_program_is_explained_and_leaves_no_links(aligned, tmp_path, code, message):
    with pytest.raises(UserError, match=message):
        aligned([("a", "x"), ("b", "y")], binary=program(tmp_path, code))
    assert not list(tmp_path.glob("*.links"))


def test_a_missing_program_is_named(aligned, tmp_path):
    with pytest.raises(UserError, match=r"Cannot run .*absent"):
        aligned([("a", "x")], binary=str(tmp_path / "absent"))
