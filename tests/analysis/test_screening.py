"""Which lines count, what is taken off them, and what a killed or repeated call leaves behind."""

import os
import signal
from pathlib import Path

import pytest

import wordorder
from toys import SUBJECTS, toy_checkpoint, toy_sentences
from wordorder.align.aligner import Found
from wordorder.align.links import format_links
from wordorder.analysis import output
from wordorder.analysis.linked import Linked, Translation
from wordorder.analysis.screening import link
from wordorder.errors import UserError
from wordorder.util.files import read_table

SENTENCES = list(toy_sentences(12, seed=1))
SOURCE = [" ".join([*words, f"s{'x' * n}", "."]) for n, (words, _) in enumerate(SENTENCES)]
MOVED = [
    " ".join([*(words[i] for i in order), f"s{'x' * n}", "."]).upper()
    for n, (words, order) in enumerate(SENTENCES)
]


class EqualWords:
    """Links the words that are equal but for their case."""

    signature = "equal words"

    def link(self, rows, *_, **__):
        for source, *targets in rows:
            yield [self.found(source.split(), target.lower().split()) for target in targets]

    def found(self, source, target):
        links = [(i, target.index(word)) for i, word in enumerate(source) if word in target]
        return Found(format_links(links), 0.9 if source[-2] in target else 0.2)


def linked(lines):
    texts = Linked(SOURCE, [Translation("clean", MOVED), Translation("llm", lines)], [])
    return link(texts, EqualWords(), None)


@pytest.mark.parametrize(
    "form",
    ["Here is the text : {}", "{n}. {}", "< think > < / think > {}", "* * {} * *", "{} ( end )"],
)
def test_an_unlinked_edge_that_most_lines_share_is_taken_off(form):
    found = linked([*MOVED[:2], *(form.format(x, n=n) for n, x in enumerate(MOVED[2:], 3))])
    assert found.translations[0][1:] == found.translations[1][1:]
    assert "taken off" in found.remarks[0]


def test_a_common_first_word_is_translation_even_with_no_link():
    assert not linked([f"The {line}" for line in MOVED]).remarks


def test_unrelated_lines_are_left_out_and_a_shift_is_refused():
    found = linked(["I am sorry ." if n % 3 == 1 else line for n, line in enumerate(MOVED)])
    assert [*found.left_out] == [1, 4, 7, 10]
    assert (
        "llm is no translation of the source on 4 of 12 lines, first on line 2" in found.remarks[0]
    )
    for line in 1, 6:
        with pytest.raises(UserError, match=f"From line {line} on, llm"):
            linked([*MOVED[: line - 1], "Sure !", *MOVED[line - 1 : -1]])


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    aligner = wordorder.load_aligner(checkpoint=toy_checkpoint(tmp_path_factory.mktemp("encoder")))
    return {"languages": ("en", "et"), "tokenized": True, "model": aligner, "resamples": 99}


@pytest.mark.parametrize(("lines", "reason"), [([""] * 12, "blank"), (SOURCE, "a copy of the")])
def test_a_line_that_is_blank_or_copied_in_one_file_counts_in_none(
    options, tmp_path, lines, reason
):
    first = [line.lower().replace(" .", " a .") for line in MOVED]
    second = [f"{line[:-1]}{SUBJECTS[n % 6]} ." for n, line in enumerate(SOURCE)]
    faulty = [*second[:3], *lines[3:7], *second[7:]]
    result = wordorder.analyse(SOURCE, first, faulty, output=tmp_path, **options)
    cut = ([*text[:3], *text[7:]] for text in (SOURCE, first, second))
    assert result == wordorder.analyse(*cut, **options)
    for name in "report.html", "tables/analysis.tex", "tables/analysis-remarks.tsv":
        assert "on 4 of 12 lines, first on line 4" in (tmp_path / name).read_text()
    assert reason in read_table(tmp_path / "sentences.tsv")[3]["left_out"]


def test_a_file_that_is_all_blank_is_refused(options):
    with pytest.raises(UserError, match="system 1 is empty or blank"):
        wordorder.analyse(SOURCE, [""] * 12, **options)


def test_a_script_that_the_checkpoint_cannot_read_is_refused(options):
    with pytest.raises(UserError, match=r"encoder\d*' cannot read this text"):
        wordorder.analyse(["the owl"], ["ልጁ ውሃ ጠጣ ።"], **options | {"languages": ("en", "am")})


@pytest.fixture
def interruptible():
    """Let Ctrl-C raise, also in a background job, which starts with the signal ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.usefixtures("interruptible")
def test_a_folder_is_wholly_the_old_analysis_or_wholly_the_new(options, tmp_path, monkeypatch):
    def analyse(name, lines):
        wordorder.analyse(SOURCE[:lines], {name: SOURCE[:lines]}, output=tmp_path, **options)

    def files():
        paths = (path for path in tmp_path.rglob("*") if ".cache" not in path.parts)
        return {path.name: path.read_bytes() for path in paths if path.is_file()}

    def interrupting(function):
        return lambda *a, **k: (os.kill(os.getpid(), signal.SIGINT), function(*a, **k))[1]

    analyse("old", 12)
    old = files()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(output, "render", interrupting(output.render))
        analyse("new", 9)
    assert files() == old
    assert len(list((tmp_path / "links/.cache").iterdir())) == 2
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Path, "rename", interrupting(Path.rename))
        analyse("new", 9)
    assert files().keys() ^ old.keys() == {"old.txt", "old.links", "new.txt", "new.links"}
    assert all(b"new" in files()[name] for name in ("report.html", "scores.tsv"))
