import io
import os
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordorder.errors import UserError
from wordorder.sources.lines import decode_lines
from wordorder.text.normalise import normalise


class Trickle(io.BytesIO):
    """Past any byte-order mark it gives a byte at a time, which splits characters and line ends."""

    def readinto(self, buffer):
        return super().readinto(memoryview(buffer)[: 1 if self.tell() else 4])


class Kept(io.BytesIO):
    def close(self):
        pass


def lines(data, encoding=None, stream=io.BytesIO):
    return list(decode_lines(stream(data), "train.en", encoding))


@pytest.mark.parametrize("space", [*"\r\x85\u2028\u2029\f\v\t\xa0\u202f\u3000\0\x1c\x7f", "  \t"])
def test_white_space_and_controls_become_one_space(space):
    assert normalise(f"{space}red fox{space}runs{space}") == "red fox runs"


@pytest.mark.parametrize("line", ["ಬಸ್\u200cನಲ್ಲಿ", "क्\u200dष", "a ||| [x] <unk> a@@b R&amp;D", ""])
def test_joiners_and_markers_are_kept(line):
    assert normalise(line) == line


def test_a_mark_does_not_keep_a_letter_from_its_accent():
    assert normalise("\ufeffcafe\ufeff\u0301") == "café"


@given(st.text(st.characters(codec="utf-8") | st.sampled_from(" \ufeff\u0301\u2000\0")))
def test_normalised_text_splits_one_way_and_stays_as_it_is(line):
    result = normalise(line)
    assert normalise(result) == normalise(unicodedata.normalize("NFD", line)) == result
    assert not result or result.split(" ") == result.split()
    assert len(result.splitlines()) <= 1


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("end", ["", "\n", "\r\n", "\n\ufeff"])
def test_only_lf_and_crlf_end_a_line(encoding, end, stream):
    data = f"\ufeffa\rb\x85c\u2028d\r\n\n\ufeffಊ\t𝄞{end}".encode(encoding)
    assert lines(data, stream=stream) == ["a\rb\x85c\u2028d", "", "ಊ\t𝄞"]


def test_an_empty_stream_has_no_lines():
    assert lines(b"") == lines(b"\xef\xbb\xbf") == []


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
@pytest.mark.parametrize("bad", [b"caf\xe9 noir\nmore\n", b"cut \xe0\xb2"])
def test_bad_bytes_are_placed(bad, stream):
    with pytest.raises(UserError, match=r"train.en, line 1,201 .*`encoding: cp1252`"):
        lines("é\n".encode() * 1200 + bad, stream=stream)


def test_the_setting_is_used_unless_there_is_a_mark():
    assert lines("猫\n犬".encode("shift_jis"), "shift_jis", Trickle) == ["猫", "犬"]
    assert lines("The owl".encode("utf-16-le")) == ["The owl"]
    assert lines("é".encode("utf-8-sig"), "cp1252") == ["é"]


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        ("The owl sat.\n".encode("utf-16-le"), "utf-16", "line 1 is not valid utf-16"),
        (b"one\rtwo\rthree\r", None, "CR alone"),
        (b"a", "ansi-ish", "not an encoding"),
        (b"a", "hex", "not an encoding"),
    ],
)
def test_text_that_would_be_misread_is_refused(data, encoding, message):
    with pytest.raises(UserError, match=message):
        lines(data, encoding)


def test_an_endless_line_is_refused_at_the_limit(monkeypatch):
    monkeypatch.setattr("wordorder.sources.lines.MAX_LINE_LENGTH", 100_000)
    assert len(lines(b"short\n" * 50_000 + b"x" * 100_000)) == 50_001
    stream = Kept(b"short\n" + b"x" * 1_000_000)
    with pytest.raises(UserError, match="line 2 is longer than the limit"):
        list(decode_lines(stream, "train.en"))
    assert stream.tell() < 200_000


def test_a_line_comes_before_the_pipe_closes():
    read_end, write_end = os.pipe()
    os.set_blocking(read_end, False)  # a reader that asks for too much fails instead of hanging
    with open(read_end, "rb") as pipe, open(write_end, "wb", buffering=0) as writer:
        arriving = decode_lines(pipe, "standard input")
        for line in ["", "a", "b c"]:
            writer.write(f"{line}\n".encode())
            assert next(arriving) == line
