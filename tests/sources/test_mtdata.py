import zipfile

import pytest

from wordorder.errors import UserError
from wordorder.sources import download
from wordorder.sources.download import fetch_dataset, resolve
from wordorder.sources.read import read_source
from wordorder.util.files import read_json

ID = "Group-name-1-eng-yor"
SITE = "https://example.org"


@pytest.fixture
def enter(monkeypatch):
    """Put a real entry into an empty index, since the whole index takes half a minute to build."""
    module = pytest.importorskip("mtdata.index")
    index = module.Index.__new__(module.Index)
    index.entries = {}
    monkeypatch.setattr(module.Index, "get_instance", lambda: index)
    return lambda did=ID, **fields: index.add_entry(module.Entry(did, **fields))


def test_an_id_becomes_sources_in_the_corpus_order(enter, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "en-yo.zip", "w") as archive:
        archive.writestr("x.en", "house\n")
        archive.writestr("x.yo", "ilé\n")
    fetched = []

    def fetch(url, target, checksums, mirror):
        fetched.append((url, target.name, mirror))
        target.parent.mkdir(parents=True)
        target.symlink_to(tmp_path / "en-yo.zip")

    monkeypatch.setattr(download, "fetch", fetch)
    enter(url=f"{SITE}/en-yo.zip", in_paths=["*.en", "*.yo"], in_ext="txt")
    for languages, row in {("yo", "en-GB"): ["ilé", "house"], ("EN",): ["house"]}.items():
        fetch_dataset(ID, languages, listing := tmp_path / "downloads" / "listing", "mirror")
        (source,) = read_json(listing)
        assert list(read_source(source, languages)) == [row]
    assert fetched == [(f"{SITE}/en-yo.zip", "en-yo.zip", "mirror")]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"url": "a.tsv.gz"}, [{"format": "tsv", "columns": [2, 1]}]),
        ({"url": "a.tsv", "cols": (1, 2)}, [{"format": "tsv", "columns": [3, 2]}]),
        ({"url": "a.csvwithheader"}, [{"format": "csv", "columns": [2, 1], "header": True}]),
        (
            {"url": "a.tgz", "in_paths": ["en", "yo"], "in_ext": "sgm"},
            [{"format": "sgml", "members": ["yo", "en"]}],
        ),
        (
            {"url": "a.zip", "in_paths": ["1", "2"], "in_ext": "tmx"},
            [{"format": "tmx", "members": ["1"]}, {"format": "tmx", "members": ["2"]}],
        ),
    ],
)
def test_kinds_of_entry(enter, fields, expected):
    enter(**fields)
    assert resolve(ID, ["yo", "en"]) == ([fields["url"]], expected)


def test_a_url_for_each_language(enter):
    enter(url=("a.en", "a.yo"), ext="txt", in_ext="tsv", cols=(1,))
    assert resolve(ID, ["yo", "en"]) == (["a.yo", "a.en"], [{"format": "tsv", "columns": [2, 2]}])


@pytest.mark.parametrize(
    ("dataset", "languages", "message"),
    [
        ("pmindia", ["en", "yo"], "is not an id"),
        ("Group-name-2-yor-eng", ["en", "yo"], f"Did you mean {ID}"),
        ("Group-other-1-eng-yor", ["en", "yo"], "mtdata list"),
        (ID, ["en", "kn"], "is in eng and yor, but the corpus is in en and kn"),
        (ID, ["en", "yo"], "format 'xlsx'"),
    ],
)
def test_an_id_that_will_not_do(enter, dataset, languages, message):
    enter(url="a.xlsx")
    with pytest.raises(UserError, match=message):
        resolve(dataset, languages)
