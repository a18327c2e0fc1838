import random
import sys

import pytest

from wordorder.align import directional
from wordorder.align.aligners.eflomal import eflomal
from wordorder.align.aligners.fast_align import fast_align
from wordorder.align.corpus import Bitext, align_splits
from wordorder.align.directional import direction_of, number_sides
from wordorder.align.links import parse_links
from wordorder.config.sections import Alignment
from wordorder.errors import UserError
from wordorder.sources.demo import generate_aligned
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

    def aligned(*parts, workers=1, **options):
        sources, targets, outputs = (
            [tmp_path / f"part {n}.{kind}" for n in range(len(parts))]
            for kind in ("source", "target", "links")
        )
        for part, source, target in zip(parts, sources, targets, strict=True):
            write_lines(source, [pair[0] for pair in part])
            write_lines(target, [pair[1] for pair in part])
        settings = Alignment(**{"model": "fast_align"} | options)
        align_splits(Bitext(sources, targets), outputs, settings, workers=workers)
        return [list(read_lines(output)) for output in outputs]

    return aligned


def rotations(words):
    """Return pairs whose target is the source with its first word moved to the end."""
    rng = random.Random(0)
    sentences = [rng.sample(words, 3) for _ in range(300)]
    return [(f"{a} {b} {c}", f"{b} {c} {a}") for a, b, c in sentences]


def symmetrised(source, target, folder):
    settings = Alignment(model="fast_align")
    align_splits(Bitext([source], [target]), [folder / "links"], settings, workers=1)
    return list(read_lines(folder / "links"))


def one_way(model, pairs, reverse):
    sides = number_sides((source.split(), target.split()) for source, target in pairs)
    return list(direction_of(model, *sides, reverse))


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
def test_links_are_source_first_in_both_directions(reverse):
    lines = one_way(fast_align, rotations("abcdefghijkl"), reverse)
    assert {frozenset(parse_links(line)) for line in lines} == {frozenset([(0, 2), (1, 0), (2, 1)])}


@pytest.mark.parametrize("reverse", [False, True])
def test_eflomal_finds_links_far_from_the_diagonal_and_the_same_each_time(reverse):
    rng = random.Random(0)
    sentences = [rng.sample("abcdefghijklmnopqrst", 6) for _ in range(500)]
    pairs = [(" ".join(words), " ".join(words[3:] + words[:3])) for words in sentences]
    lines = one_way(eflomal, pairs, reverse)
    true = {(i, (i + 3) % 6) for i in range(6)}
    assert sum(set(parse_links(line)) == true for line in lines) > 475
    assert one_way(eflomal, pairs, reverse) == lines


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


def test_empty_pairs_keep_their_lines(aligned):
    pairs = rotations("abcdefgh")
    [clean] = aligned(pairs)
    unfit = [("", "a"), ("a", " ")]
    assert aligned(pairs[:5] + unfit + pairs[5:]) == [[*clean[:5], "", "", *clean[5:]]]


@pytest.mark.parametrize("model", ["fast_align", "eflomal"])
def test_a_document_gets_the_links_of_its_sentences(aligned, model):
    pairs = [(f"{a} .", f"{b} .") for a, b in rotations("abcdefghijkl")]
    document = tuple(" ".join(side) for side in zip(*pairs, strict=True))
    [[*alone, found]] = aligned([*pairs, document], model=model)
    true = {(4 * n + i, 4 * n + j) for n, line in enumerate(alone) for i, j in parse_links(line)}
    assert len(document[0].split()) == 1200
    assert len(true & set(parse_links(found))) > 0.9 * len(true) > 1000


def test_a_corpus_with_nothing_to_align_keeps_its_lines(aligned):
    assert aligned([("", "x")]) == [[""]]


def test_sides_of_different_length_give_both_counts(tmp_path):
    write_lines(tmp_path / "source", ["a", "b"])
    write_lines(tmp_path / "target", ["x"])
    with pytest.raises(UserError, match=r"target has 1 lines but .*source has 2"):
        symmetrised(tmp_path / "source", tmp_path / "target", tmp_path)


def test_the_original_program_gets_the_pairs_and_the_options(aligned, tmp_path):
    parts = [("a ||| b", "x y"), ("", "x")], [("a", "x y z")]
    binary = program(tmp_path, STAND_IN)
    assert aligned(*parts, binary=binary) == [["0-0 2-1", ""], ["0-2"]]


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


@pytest.mark.parametrize("model", ["fast_align", "eflomal"])
def test_the_two_directions_may_run_side_by_side(aligned, monkeypatch, model):
    monkeypatch.setattr(directional, "_MIN_PAIRS_TO_FORK", 0)
    pairs = rotations("abcdefgh")
    assert aligned(pairs, model=model, workers=2) == aligned(pairs, model=model)


def test_without_sil_thot_only_eflomal_is_refused(aligned, monkeypatch):
    monkeypatch.setitem(sys.modules, "thot.alignment", None)
    assert all(aligned(rotations("abcdefgh"))[0])
    with pytest.raises(UserError, match=r"needs sil-thot.*choose `fast_align`"):
        aligned(rotations("abcdefgh"), model="eflomal")


def own(folder, links):
    (folder / "mine.py").write_text(f"def align(pairs, settings, workers):\n    return {links}")
    return str(folder / "mine.py")


def test_an_aligner_gets_words_and_may_give_any_links(aligned, tmp_path):
    every_match = (
        "([(i, j) for i, s in enumerate(a) for j, t in enumerate(b) if s == t] for a, b in pairs)"
    )
    parts = [("a b a", "a a c"), ("", "a")], [("x", "y")]
    assert aligned(*parts, model=own(tmp_path, every_match)) == [["0-0 0-1 2-0 2-1", ""], [""]]


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ("[[]]", "gave fewer lists"),
        ("[[], [], []]", "gave more lists"),
        ("[[], [(0, 1)]]", r"line 2: \(0, 1\) lies outside"),
        ("[['0-0'], []]", "bad links.*line 1"),
    ],
)
def test_an_aligners_faults_are_named(aligned, tmp_path, links, message):
    with pytest.raises(UserError, match=rf"mine\.py.*{message}"):
        aligned([("a", "x"), ("b", "y")], model=own(tmp_path, links))


@pytest.mark.parametrize(("apart", "seen"), [(False, "0-2"), (True, "0-1")])
def test_the_training_split_is_aligned_alone_only_when_it_must_be(tmp_path, apart, seen):
    texts, outputs = ([tmp_path / f"{split}.{kind}" for split in "ab"] for kind in ("txt", "links"))
    for text in texts:
        write_lines(text, ["x y z"])
    settings = Alignment(model=own(tmp_path, "([(0, len(list(pairs)))] for _ in pairs)"))
    align_splits(Bitext(texts, texts), outputs, settings, apart=apart, workers=1)
    assert [list(read_lines(output)) for output in outputs] == [[seen], ["0-2"]]


def test_an_aligner_that_does_not_learn_gets_whole_words_and_no_training_text(tmp_path):
    code = "LEARNS = False\ndef align(pairs, *_): return ([(0, len(a[0]))] for a, _ in pairs)"
    (tmp_path / "mine.py").write_text(code)
    write_lines(tmp_path / "text", ["owl b c d"])
    files = [tmp_path / "missing", tmp_path / "text"]
    settings = Alignment(model=str(tmp_path / "mine.py"), stem=1)
    align_splits(Bitext(files, files), [tmp_path / "links"], settings, workers=1)
    assert list(read_lines(tmp_path / "links")) == ["0-3"]
