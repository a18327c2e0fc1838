import gzip

import pytest

from wordorder.errors import UserError
from wordorder.lm.arpa import MARKERS, open_arpa

TEXT = """made by some tool

\\data\\
ngram 1=4
ngram  2 = 2

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-0.7 a -0.25
-0.9\t10\u00a0kg

\\2-grams:
-0.1\t<s> a
-0.2\ta 10\u00a0kg

\\end\\
"""


def read(path):
    with open_arpa(path) as reader:
        blocks = [block for n in range(len(reader.sizes)) for block in reader.blocks(n + 1)]
    return list(reader.vocabulary), blocks


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_other_tools_conventions_are_understood(tmp_path, newline):
    (tmp_path / "lm").write_text(TEXT, encoding="utf-8", newline=newline)
    vocabulary, blocks = read(tmp_path / "lm")
    assert vocabulary == [*MARKERS, "a", "10\u00a0kg"]
    assert blocks[0].backoffs.tolist() == [-0.5, 0, -0.25, 0]
    assert blocks[1].words.tolist() == [[1, 3], [3, 4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mmap lm", "no ARPA header"),
        (TEXT.replace("\\end\\", ""), "cut short"),
        (TEXT.replace("-0.1\t<s> a\n", ""), "promises 2 2-grams but holds 1"),
        (TEXT.replace("<s> a", "<s> b"), "line 14"),
        (TEXT.replace("<s> a", "<s>"), "line 14"),
        (TEXT.replace("-0.7", "nan"), "line 10"),
    ],
    ids=["binary", "cut", "count", "word", "fields", "number"],
)
def test_a_damaged_file_is_refused(tmp_path, text, message):
    (tmp_path / "lm").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=message):
        read(tmp_path / "lm")


def test_a_cut_archive_is_refused(tmp_path):
    (tmp_path / "lm.gz").write_bytes(gzip.compress(TEXT.encode())[:-30])
    with pytest.raises(UserError, match="cut short"):
        read(tmp_path / "lm.gz")
