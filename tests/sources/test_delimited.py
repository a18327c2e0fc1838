import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordorder.errors import UserError
from wordorder.sources.delimited import read_csv, read_tsv
from wordorder.sources.lines import Options
from wordorder.text.normalise import normalise

PAIRS = [["Yes, sir.", "Ja, Herr."], ["Go!", "Geh!"]]


def read(reader, text, languages=("en", "de"), **options):
    rows = reader(io.BytesIO(text.encode()), "t", Options(languages, **options))
    return [[normalise(cell) for cell in row] for row in rows]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Yes, sir.\tJa, Herr.\nGo!\tGeh!", {}),
        ("Yes, sir.\tJa, Herr.\t\t\r\nGo!\tGeh!\t\r\n", {}),
        ("en\tde\nYes, sir.\tJa, Herr.\n\ufeffen\tde\nGo!\tGeh!\n", {}),
        ("My corpus\n\nGerman\tid\tEnglish\nJa, Herr.\t1\tYes, sir.\nGeh!\t2\tGo!\n", {}),
        ("source\ttarget\nYes, sir.\tJa, Herr.\nGo!\tGeh!\n", {"columns": [1, 2]}),
        ("a\tb\nYes, sir.\tJa, Herr.\nGo!\tGeh!\n", {"header": True}),
        ("a\tb\nJa, Herr.\tYes, sir.\nGeh!\tGo!\n", {"columns": ["b", "a"]}),
        ("Yes, sir.\tJa, Herr.\tCC-BY\nGo!\tGeh!\n", {"columns": [1, 2]}),
        ("en\tde\tYes, sir.\tJa, Herr.\nen\tde\tGo!\tGeh!\n", {"columns": [3, 4]}),
        ('"Yes, sir."\t"Ja, Herr."\n"Go!"\t"Geh!"\n', {}),
        ("1 ||| Ja, Herr. ||| Yes, sir.\n2 ||| Geh! ||| Go!\n", {"columns": [3, 2]}),
        ("Yes, sir. :: Ja, Herr.\nGo! :: Geh!\n", {"delimiter": "::"}),
    ],
)
def test_tab_separated_text_is_read_as_meant(text, options, caplog):
    assert read(read_tsv, text, **options) == PAIRS
    assert not caplog.records


def test_quotation_marks_and_bars_are_text():
    rows = [['"Stop', 'a 5" nail'], ['"Go."', '""'], ["left ||| right", '"a" or "b"']]
    assert read(read_tsv, "\n".join(map("\t".join, rows))) == rows


def test_a_spreadsheets_doubled_quotation_marks_are_undone():
    assert read(read_tsv, '"Say ""hi""."\tSag hallo.\n') == [['Say "hi".', "Sag hallo."]]


def test_a_blank_row_is_none_unless_another_file_counts_on_it():
    text = "a\t\n\n\tb\n\t \n"
    assert read(read_tsv, text) == [["a", ""], ["", "b"]]
    assert read(read_tsv, text, line_for_line=True) == [["a", ""], ["", ""], ["", "b"], ["", ""]]
    assert read(read_tsv, "\n" * 1500 + "a\tb\n", line_for_line=True)[-1] == ["a", "b"]


def test_a_header_can_be_denied():
    assert read(read_tsv, "source\ttarget\n", header=False) == [["source", "target"]]


def test_odd_rows_are_reported_when_columns_are_given(caplog):
    rows = read(read_tsv, "a\tb\nc\nd\te\tf\ng\th\n", columns=[1, 2])
    assert rows == [["a", "b"], ["c", ""], ["d", "e"], ["g", "h"]]
    assert "2 row(s), the first on line 2" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        '"Yes, sir.","Ja, Herr."\r\nGo!,Geh!\r\n',
        '"Yes, sir.", "Ja, Herr."\nGo!, Geh!\n',
        "Yes, sir.;Ja, Herr.\nGo!;Geh!\n",
        "Yes, sir.\tJa, Herr.\nGo!\tGeh!\n",
        '\ufeffsep=;\nde;en;\n"Ja,\r\nHerr.";Yes,\rsir.;\nGeh!;Go!;\n',
        ',en,de\n0,"Yes, sir.","Ja, Herr."\n1,Go!,Geh!\n',
    ],
)
def test_csv_is_read_as_meant(text):
    assert read(read_csv, text) == PAIRS


@given(
    st.lists(st.lists(st.text('ab ,;"\n\t|', max_size=8), min_size=2, max_size=2), max_size=6),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_comes_back(rows, delimiter):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([["en", "de"], *rows])
    found = read(read_csv, buffer.getvalue(), columns=[1, 2], line_for_line=True)
    assert found == [[normalise(cell) for cell in row] for row in rows]


def test_one_column_of_csv():
    text = 'text\n"Yes, sir."\nGo; now!\n'
    assert read(read_csv, text, ["en"]) == [["Yes, sir."], ["Go; now!"]]


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (read_tsv, "a\tb\tc\nd\te\tf\n", r"3 columns:\n  1: 'a', 'd'"),
        (read_tsv, "a\tb\nc\td\te\nf\tg\n", "line 2 has 3 cells but line 1 has 2"),
        (read_tsv, "en\tde\nc\td\te\nf\tg\n", "line 2 has 3 cells but line 1 has 2"),
        (read_tsv, "a\tb\nc d\nf\tg\n", "line 2 has 1 cell but"),
        (read_tsv, "a,b\nc,d\n", "no tabs"),
        (read_csv, 'en,de\n"a\nb",c\nYes, sir.,Ja\n', "line 4 has 3 cells"),
        (read_csv, 'a,b\n"Stop,Halt\nc,d\n', "line 2 has a quotation mark"),
        (read_csv, 'a,b\n"Stop" now,Halt\n', "line 2 has a quotation mark"),
    ],
)
def test_a_doubtful_row_is_named(reader, text, message):
    with pytest.raises(UserError, match=message):
        read(reader, text)
