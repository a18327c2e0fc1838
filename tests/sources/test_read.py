import gzip
import hashlib
import tarfile
import zipfile

import pytest

from wordorder.errors import UserError
from wordorder.sources.demo import generate
from wordorder.sources.read import read_source, read_sources
from wordorder.text.normalise import normalise
from wordorder.util.files import read_lines, write_json

ROWS = ["cat\tKatze", "dog\tHund"]
UNIT = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>{}</seg></tuv></tu>'
FILES = {
    "a.en": "cat\ndog\n",
    "a.de": "Katze\nHund",
    "en.sgm": '<srcset>\n<seg id="1">cat</seg>\n<seg id="2">dog</seg>\n</srcset>\n',
    "a.txt": "cat\tKatze\ndog\tHund\n",
    "a.CSV": "de;en\nKatze;cat\nHund;dog\n",
    "a.jsonl": '{"en": "cat", "de": "Katze"}\n{"en": "dog", "de": "Hund"}\n',
    "a.json": '[{"en": "cat", "de": "Katze"},\n{"en": "dog", "de": "Hund"}]',
    "a.tmx": f"<tmx>{UNIT.format('cat', 'Katze')}{UNIT.format('dog', 'Hund')}</tmx>",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def read(*listed, languages=("en", "de")):
    read_sources(listed, languages, "my rows.tsv")
    return list(read_lines("my rows.tsv"))


@pytest.mark.parametrize("names", [["a.en", "a.de"], ["en.sgm", "a.de"], *[[n] for n in FILES][3:]])
def test_every_format_in_every_wrapping(folder, names):
    with zipfile.ZipFile("all.zip", "w") as zipped, tarfile.open("all.tgz", "w:gz") as tarred:
        for name in names:
            zipped.write(name, f"data/{name}")
            tarred.add(name, f"data/{name}")
            (folder / f"{name}.gz").write_bytes(gzip.compress((folder / name).read_bytes()))
    members = [f"*/{name}" for name in names]
    listed = [{"file": name, "members": members, "url": "x"} for name in ("all.zip", "all.tgz")]
    for paths in (names, [f"{name}.gz" for name in names]):
        listed.append({"files": paths} if len(paths) == 2 else {"file": paths[0]})
    assert read(*listed) == ROWS * 4


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.tmx"])
def test_a_format_shows_in_the_content(folder, name):
    assert read({"file": (folder / name).rename("download")}) == ROWS


def test_untidy_text_stays_aligned(folder):
    english = "\ufeffred fox\rruns\r\n\n10\xa0kg\t\x85a\u2028b\fc\n\ufeffleft ||| <unk> R&amp;D\n\n"
    (folder / "a.en").write_bytes(english.encode())
    (folder / "a.de").write_bytes("cafe\u0301\nb\n \nಬಸ್\u200cನಲ್ಲಿ".encode("utf-16"))
    assert read({"files": ["a.en", "a.de"]}) == [
        "red fox runs\tcafé",
        "\tb",
        "10 kg a b c\t",
        "left ||| <unk> R&amp;D\tಬಸ್\u200cನಲ್ಲಿ",
    ]


@pytest.mark.parametrize("end", ["\n\n", "\r\n \r\n\r\n"])
def test_blank_lines_at_the_end_are_no_sentences(folder, end):
    for name in FILES:
        (folder / name).write_text(FILES[name] + end)
    listed = [{"files": ["a.en", "a.de"]}, *({"file": name} for name in list(FILES)[3:])]
    assert read(*listed) == ROWS * len(listed)


@pytest.mark.parametrize("algorithm", ["sha256", "md5"])
def test_a_local_files_checksum(algorithm):
    right = hashlib.new(algorithm, FILES["a.txt"].encode()).hexdigest()
    write_json("listing", [{"file": "a.txt"}])
    for source in ({"file": "a.txt"}, {"mtdata": "x", "listing": "listing"}):
        assert read(source | {algorithm: right.upper()}) == ROWS
        with pytest.raises(UserError, match=rf"a\.txt has the {algorithm} {right} instead of 00"):
            read(source | {algorithm: "0" * len(right)})


def test_the_encoding_setting(folder):
    (folder / "a.de").write_bytes("Katze\nHündin\n".encode("cp1252"))
    with pytest.raises(UserError, match=r"a\.de, line 2 .*`encoding: cp1252`"):
        read({"files": ["a.en", "a.de"]})
    assert read({"files": ["a.en", "a.de"], "encoding": "cp1252"})[1] == "dog\tHündin"


def test_sides_of_different_length_leave_no_output(folder):
    (folder / "a.de").write_text("x\n" * 1200)
    with pytest.raises(UserError, match=r"a\.en has 2 lines but a\.de has 1,200"):
        read({"file": "a.txt"}, {"files": ["a.en", "a.de"]})
    assert {path.name for path in folder.iterdir()} == set(FILES)


def test_monolingual_text():
    with pytest.raises(UserError, match="has fields, with tabs"):
        read({"file": "a.txt"}, languages=["en"])
    assert read({"file": "a.txt", "format": "text"}, languages=["en"]) == ["cat Katze", "dog Hund"]
    for source in (
        {"files": ["a.en"]},
        {"file": "en.sgm"},
        {"file": "a.txt", "columns": [1], "delimiter": "\\t"},
        {"file": "a.CSV"},
        {"file": "a.jsonl"},
        {"file": "a.tmx"},
    ):
        assert read(source, languages=["en"]) == ["cat", "dog"]


def test_a_table_for_each_language():
    assert read({"files": ["a.txt", "a.CSV"], "columns": [1, "de"]}) == ROWS


def test_markers_of_a_missing_side():
    assert read({"file": "a.txt", "missing": ["Hund"]}) == ["cat\tKatze", "dog\t"]


def test_globs_pair_members_by_name():
    with tarfile.open("all.tar", "w") as archive:
        for name, source in {
            "2.en": "a.en",
            "1.de": "a.de",
            "1.en": "a.de",
            "2.de": "a.en",
        }.items():
            archive.add(source, name)
    rows = read({"file": "all.tar", "members": ["*.en", "*.de"]})
    assert rows == ["Katze\tKatze", "Hund\tHund", "cat\tcat", "dog\tdog"]
    with pytest.raises(UserError, match="matches 2 files but the second 1"):
        read({"file": "all.tar", "members": ["*.en", "1.de"]})


def test_generated_text(caplog):
    expected = ["\t".join(map(normalise, pair)) for pair in generate(20, 3, ["kn", "en"])]
    assert read({"generate": 20, "seed": 3}, languages=["kn", "en"]) == expected
    assert not caplog.records


def test_swapped_files_are_suspected(folder, caplog):
    (folder / "a.kn").write_text("ಬೆಕ್ಕು ಮನೆಯಲ್ಲಿ ಇದೆ " * 5 + "\nನಾಯಿ\n", encoding="utf-8")
    assert len(read({"files": ["a.kn", "a.en"]}, languages=["en", "kn"])) == 2
    assert "a.kn and a.en: The sides look swapped" in caplog.text


def test_the_length_limit_holds_for_records_too(monkeypatch):
    monkeypatch.setattr("wordorder.sources.read.MAX_LINE_LENGTH", 4)
    with pytest.raises(UserError, match="record 1 is longer than the limit"):
        read({"file": "a.tmx"})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"file": "a.txt", "format": "text"}, "holds one language"),
        ({"file": "en.sgm"}, "holds one language"),
        ({"file": "a.CSV", "delimiter": ";;"}, "one character"),
        ({"files": ["empty", "empty"]}, "no text in empty"),
        ({"file": "empty", "header": True}, "no text in empty"),
        ({"files": ["a.en", "b.de"]}, "b.de does not exist"),
    ],
)
def test_a_source_that_cannot_be_read(folder, source, message):
    (folder / "empty").touch()
    with pytest.raises(UserError, match=message):
        read(source)


@pytest.mark.parametrize(
    ("paths", "options", "languages", "count"),
    [
        (
            ["corpora/en-ja/jpn-eng.zip"],
            {"members": ["jpn.txt"], "columns": [1, 2]},
            ["en", "ja"],
            62_487,
        ),
        (["corpora/en-de/deu-eng.zip"], {"members": ["deu.txt"]}, ["en", "de"], 169_197),
        (["corpora/en-kn/ntrex128.en.xz", "corpora/en-kn/ntrex128.kn.xz"], {}, ["en", "kn"], 1997),
        (["formats/wmt-src.fr.sgm", "formats/wmt-ref.en.sgm"], {}, ["fr", "en"], 85),
        (["formats/pontoon.en-ace.tmx.xz"], {}, ["en", "ace"], 3417),
    ],
)
def test_real_files(shared, paths, options, languages, count, caplog):
    paths = [shared / path for path in paths]
    place = {"files": paths} if len(paths) == 2 else {"file": paths[0]}
    assert sum(all(row) for row in read_source(place | options, languages)) == count
    assert not caplog.records
