import io
import json

import pyarrow
import pyarrow.parquet
import pytest

from wordorder.errors import UserError
from wordorder.sources.json import read_jsonl, read_parquet
from wordorder.sources.lines import Options


def as_jsonl(records):
    return read_jsonl, "".join(f"{json.dumps(record)}\n\n" for record in records).encode()


def as_array(records):
    return read_jsonl, json.dumps(records, indent=2).encode()


def as_parquet(records):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), buffer)
    return read_parquet, buffer.getvalue()


def read(reader, content, columns=None):
    return list(reader(io.BytesIO(content), "t", Options(["en", "kn"], columns)))


@pytest.mark.parametrize("write", [as_jsonl, as_array, as_parquet])
@pytest.mark.parametrize(
    ("shape", "columns"),
    [
        (lambda en, kn: {"kn": kn, "en": en}, None),
        (lambda en, kn: {"idx": 1, "src": en, "tgt": kn}, None),
        (lambda en, kn: {"id": 1, "translation": {"kn": kn, "en": en}}, None),
        (lambda en, kn: {"a": {"b": kn, "c": 1}, "d.e": en}, ["d.e", "a.b"]),
        (lambda en, kn: {"a": kn, "b": [1], "c": en}, [3, 1]),
    ],
)
def test_fields_are_found(write, shape, columns):
    records = [shape("house", "ಮನೆ"), shape("owl", None)]
    assert read(*write(records), columns) == [["house", "ಮನೆ"], ["owl", ""]]


@pytest.mark.parametrize("write", [as_jsonl, as_array, as_parquet])
def test_wrong_fields_are_named(write):
    records = [{"one": "a", "two": "b", "flag": True}]
    with pytest.raises(UserError, match="Did you mean 'two'"):
        read(*write(records), ["one", "twoo"])
    with pytest.raises(UserError, match=r"(record|row) 1: 'flag' holds True"):
        read(*write(records), ["one", "flag"])


def test_numbers_keep_their_spelling_and_gaps_are_blank(caplog):
    content = b'{"en": 1.50, "kn": NaN}\n{"en": "a"}\n{"en": "b"}\n'
    assert read(read_jsonl, content) == [["1.50", ""], ["a", ""], ["b", ""]]
    assert caplog.messages == ["t, line 2 is the first with no 'kn', read as blank."]


@pytest.mark.parametrize(
    "text",
    [
        '[{"en": "a", "kn": "b"}, {"en": "c", "kn": "d"}]',
        '\n[{"en": "a", "kn": "b"}\r\n\r\n,{"en": "c", "kn": "d"}]\n\n',
        '{"version": 1, "data": [{"en": "a", "kn": "b"}, {"en": "c", "kn": "d"}]}',
        '[["a", "b"],\n["c", "d"]]',
    ],
)
def test_an_array_of_records(text):
    assert read(read_jsonl, text.encode()) == [["a", "b"], ["c", "d"]]


def test_an_array_cut_short():
    with pytest.raises(UserError, match="t, line 4 is not JSON"):
        read(read_jsonl, b'\n[\n\n{"en": "a", "kn": "b"}, {"en"')


def test_a_list_is_a_row():
    assert read(*as_jsonl([["a", "b", "c"]]), [3, 1]) == [["c", "a"]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"en": "a", "kn": ', "is not JSON"),
        (b'[{"en": "a", "kn": "b"}]', "is not an object"),
        (b'{"en": "\\ud83d", "kn": "c"}', "half of a character"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=["cut", "array", "surrogate", "deep"],
)
def test_a_bad_line_is_named(line, message):
    with pytest.raises(UserError, match=f"t, line 2.*{message}"):
        read(read_jsonl, b'{"en": "a", "kn": "b"}\n' + line)


def test_parquet_cut_short():
    reader, content = as_parquet([{"en": "a", "kn": "b"}])
    with pytest.raises(UserError, match="cut short"):
        read(reader, content[:-20])
