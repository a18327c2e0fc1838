import io
import lzma
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from wordorder.errors import UserError
from wordorder.text.bpe import (
    Bpe,
    continues,
    count_pieces,
    decode,
    learn_codes,
)
from wordorder.util.files import read_lines, write_lines

FRAGMENTS = ["a", "b", "@", "@@", "</w>", "ಕಾ", "\u200c", "|||", "<unk>", "</s>", "[x]"]
tokens = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=5).map("".join)


def learnt(words, merges=100):
    with tempfile.TemporaryDirectory() as folder:
        write_lines(text := Path(folder, "text"), words)
        learn_codes([text], merges, codes := Path(folder, "codes"))
        return Bpe.load(codes)


def reference_codes(lines, merges):
    codes = io.StringIO()
    learn_bpe(lines, codes, merges)
    return codes.getvalue()


@given(st.lists(tokens), st.lists(tokens), st.integers(0, 40))
def test_round_trip(seen, unseen, merges):
    bpe = learnt(seen * 2, merges)
    words = seen + unseen
    pieces = bpe.encode(words)
    assert decode(pieces) == words
    assert sum(not continues(piece) for piece in pieces) == len(words)


def test_text_that_looks_like_the_marker():
    words = ["see", "@@", "here", "a@@b", "a@@", "@@@"]
    bpe = learnt(words * 2)
    assert bpe.split_word("a@@b") == ("a@@b",)
    assert bpe.split_word("a@@") == ("a@@@", "@")
    assert decode(bpe.encode(words)) == words


def test_a_dangling_marker_is_removed():
    assert decode(["the", "lan@@"]) == ["the", "lan"]
    assert decode(["the", "@@"]) == ["the"]


def test_joint_codes_of_real_text_are_subword_nmts(moses, tmp_path):
    texts = [moses / "corpus" / "test.en", moses / "corpus" / "test.kn"]
    learn_codes(texts, 500, tmp_path / "codes")
    lines = [line for text in texts for line in read_lines(text)]
    assert (tmp_path / "codes").read_text("utf-8") == reference_codes(lines, 500)


def test_imported_codes_split_as_in_subword_nmt(shared, tmp_path):
    folder = shared / "reference" / "wrd"
    (tmp_path / "codes").write_bytes(lzma.decompress((folder / "joint.32k.code.xz").read_bytes()))
    bpe = Bpe.load(tmp_path / "codes")
    with lzma.open(folder / "newstest2014.bpe.en.xz", "rt", encoding="utf-8") as file:
        words = file.read().replace("@@ ", "").split()
    reference = BPE(io.StringIO((tmp_path / "codes").read_text("utf-8")))
    assert bpe.encode(words) == reference.segment_tokens(words)


@pytest.mark.parametrize(
    "codes", ["l o\nlo w\ne r\ner </w>\n", "#version: 0.2\r\nl o\r\ne r</w>\r\n"]
)
def test_both_formats_of_codes(codes, tmp_path):
    (tmp_path / "codes").write_bytes(codes.encode())
    words = ["lower", "low", "a", "lowers"]
    assert Bpe.load(tmp_path / "codes").encode(words) == BPE(io.StringIO(codes)).segment_tokens(
        words
    )


@pytest.mark.parametrize("lines", [[], [""], ["a b c"], ["ab cd"]])
def test_nothing_to_merge(lines, tmp_path, capsys):
    write_lines(tmp_path / "text", lines)
    learn_codes([tmp_path / "text"], 10, tmp_path / "codes")
    assert Bpe.load(tmp_path / "codes").encode(["ab"]) == ["a@@", "b"]
    assert capsys.readouterr() == ("", "")


def test_a_file_that_is_not_codes(tmp_path):
    write_lines(tmp_path / "codes", ["#version: 0.2", "a b", "a b 17"])
    with pytest.raises(UserError, match="codes, line 3"):
        Bpe.load(tmp_path / "codes")


@pytest.mark.parametrize("workers", [1, 2])
def test_counting_pieces(workers, tmp_path):
    text, codes, output = tmp_path / "text", tmp_path / "codes", tmp_path / "output"
    write_lines(text, ["low lot", "", "t"] * 400)
    write_lines(codes, ["#version: 0.2", "l o"])
    count_pieces([text, text], codes, output, workers)
    assert list(read_lines(output)) == ["lo@@ 1600", "t 1600", "w 800"]
