import json

import pytest

from wordorder.errors import UserError
from wordorder.sources.read import read_source

PAIRS = [[f"A {noun} sat.", f"Ein {noun} saß."] for noun in ("Tiger", "Zebra", "Lama", "Panda")]


@pytest.fixture
def read(tmp_path):
    """Read a table whose rows follow a pattern, in which {en} and {de} are the sentences."""

    def run(first, row, name="t.csv", languages=("en", "de"), repeat=1, **options):
        rows = (
            row.format(n=n, en=en, de=de, set=["tatoeba", "TED talks"][n % 2])
            for n, (en, de) in enumerate(PAIRS * repeat)
        )
        (tmp_path / name).write_text("\n".join([first, *rows]))
        return list(read_source({"file": str(tmp_path / name), **options}, languages))

    return run


@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        ("", "{en},{de}", {}),
        ("idx,tgt,src,note", "{n},{de},{en},It is fine.", {}),
        ("Deutsch,url,Englisch", "{de},http://a.org/{n},{en}", {}),
        ("en_link,en,de_link,de", "http://a.org/{n},{en},http://b.org/{n},{de}", {}),
        ("english_line,german_line", "{en},{de}", {}),
        ("a, B ,c", "{n},{de},{en}", {"columns": [3, "b"]}),
        ("a,A", "{de},{en}", {"columns": ["A", "a"]}),
        ("", "eng,deu,{en},{de}", {"columns": [3, 4]}),
        ("eng,deu,x,y", "{n},{n},{en},{de}", {"columns": [3, 4]}),
    ],
)
def test_columns_are_found(read, header, row, options, caplog):
    assert read(header, row, **options) == PAIRS
    assert not caplog.records


def test_a_records_id_is_not_indonesian(read):
    row = '{{"id": "{n}", "translation": {{"en": "{en}", "id": "{de}"}}}}'
    assert read("", row, "t.jsonl", ["en", "id"]) == PAIRS


@pytest.mark.parametrize(
    "rows",
    [
        [["eng", "cmn_Hans", "A book.", "一本书。"], ["eng", "cmn_Hant", "A cat.", "一隻貓。"]],
        [["eng", "cmn_Hans", "book", "书"], ["eng", "yue", "cat", "貓"]],
        [["eng", "cmn_Hans", "A book.", "一本书。"]] * 2,
    ],
)
def test_a_row_that_begins_with_codes_is_no_header(rows, tmp_path):
    (tmp_path / "t").write_text("\n".join(map("\t".join, rows)))
    source = {"file": str(tmp_path / "t"), "columns": [3, 4]}
    assert list(read_source(source, ["en", "zh"])) == [row[2:] for row in rows]


@pytest.mark.parametrize(
    ("header", "row", "doubt"),
    [
        ("source,input,target", "tatoeba,{en},{de}", "column 1 holds one value"),
        ("source,input,target", "{set},{en},{de}", "column 1 holds labels"),
        ("en_link,de_link,english_line,german_line", "http://a,http://b,{en},{de}", "not clear"),
        ("en_link,de_link,a,b", "http://a/{n},http://b/{n},{en},{de}", "column 1 holds URLs"),
        ("en,de,German", "{en},{de},{de}", "not clear"),
        ("", "eng,deu,{en},{de}", "not clear"),
        ("", "{n},{de}", "column 1 holds numbers"),
        ("key,text", "2020-01-0{n} 10:00,{de}", "column 1 holds numbers"),
        ("", "{en},doc_{n}f3a", "column 2 holds codes"),
        ("", "{en},clips/a.wav", "column 2 holds codes"),
        ("", "deu,{de}", "column 1 holds one value"),
    ],
)
def test_where_there_is_doubt_the_columns_are_listed(read, header, row, doubt):
    with pytest.raises(UserError, match=doubt) as error:
        read(header, row)
    lines = str(error.value).splitlines()
    assert len(lines) == len(row.split(",")) + 2
    assert any("Tiger" in line for line in lines[1:-1])
    assert "`columns: [1, 2]`" in lines[-1]


def test_a_side_with_a_handful_of_values(read):
    with pytest.raises(UserError, match="column 1 holds only 2 values"):
        read("en,de", "The {set} set.,{n} {de}", repeat=20)


def test_fields_are_doubted_like_columns(read):
    row = json.dumps({"id": "{n}", "en": "{en}", "text": "{de}"}).join("{}")
    with pytest.raises(UserError, match=r"column 1 holds numbers.*\n  1 id: '0', '1'\n  2 en: 'A "):
        read("", row, "t.jsonl", ["en", "id"])


def test_order_does_not_overrule_a_name(read):
    with pytest.raises(UserError, match="names and their order disagree"):
        read("", '{{"de": "{de}", "original": "{en}"}}', "t.jsonl")


def test_columns_that_were_asked_for_pass_with_a_warning(read, caplog):
    assert read("", "{n},{de}", columns=[1, 2])[0] == ["0", PAIRS[0][1]]
    assert "The en side begins with numbers" in caplog.text


@pytest.mark.parametrize("first", ["Original,Übersetzung", "input,output", "0,1", "Col A,Col B"])
def test_a_first_row_that_may_be_a_header(read, first, caplog):
    assert read(first, "{en},{de}", header=True) == PAIRS
    assert read(first, "{en},{de}", header=False) == [first.split(","), *PAIRS]
    assert not caplog.records
    assert read(first, "{en},{de}") == [first.split(","), *PAIRS]
    assert all(part in caplog.text for part in [*map(repr, first.split(",")), "`header: true`"])


@pytest.mark.parametrize(
    ("columns", "message"),
    [([0, 1], "counts from 1"), ([1, 4], "no column 4"), (["one", "thre"], "Did you mean 'three'")],
)
def test_columns_that_cannot_be_found(read, columns, message):
    with pytest.raises(UserError, match=message):
        read("one,two,three", "{n},{en},{de}", columns=columns)
