import bz2
import gzip
import io
import itertools
import lzma
import random
import tarfile
import zipfile

import pytest

from wordorder.errors import UserError
from wordorder.sources import archives
from wordorder.sources.archives import open_documents, read_text

TEXT = "".join(f"line {n}\n" for n in random.Random(1).sample(range(10**6), 5000)).encode()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    """Make a tar file. A member given as `str` is a symbolic link to that name."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname, content = tarfile.SYMTYPE, content, b""
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


COMPRESSORS = {"gz": gzip.compress, "xz": lambda b: lzma.compress(b, preset=0), "bz2": bz2.compress}
ARCHIVERS = {"zip": zipped, "tar": tarred} | {
    f"tar.{name}": lambda members, compress=compress: compress(tarred(members))
    for name, compress in COMPRESSORS.items()
}
PACKERS = COMPRESSORS | {
    name: lambda content, pack=pack: pack({"text": content})
    for name, pack in ARCHIVERS.items()
    if name != "tar"
}


@pytest.fixture
def read(tmp_path):
    def read(content, pattern=None):
        (tmp_path / "my corpus").write_bytes(content)
        with open_documents(tmp_path / "my corpus", pattern) as documents:
            contents = []
            for document in documents:
                with document.open() as stream:
                    contents.append(stream.read())
        assert [path.name for path in tmp_path.iterdir()] == ["my corpus"]
        return contents

    return read


@pytest.mark.parametrize("pack", [bytes, *PACKERS.values()], ids=["plain", *PACKERS])
def test_read_text_goes_by_content_not_name(tmp_path, pack):
    (tmp_path / "a.gz").write_bytes(pack("10\xa0kg \r\n\nBZh9\tend".encode("utf-16")))
    assert list(read_text(tmp_path / "a.gz")) == ["10 kg", "", "BZh9 end"]


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(UserError, match=r"nowhere\.en does not exist\. Relative paths start at"):
        list(read_text("nowhere.en"))
    with pytest.raises(UserError, match="directory"):
        list(read_text(tmp_path))


@pytest.mark.parametrize("pack", ARCHIVERS.values(), ids=ARCHIVERS)
def test_members_by_name_and_glob(read, pack):
    members = {"./d/b.en": b"B", "d/a.en": gzip.compress(b"A"), "d/._a.en": b"", "d/[x].de": b"X"}
    assert read(pack(members), "*.en") == [b"A", b"B"]
    assert read(pack(members), "d/b.en") == [b"B"]
    assert read(pack(members), "./d/[x].de") == [b"X"]
    with pytest.raises(UserError, match=r"no member 'b\.en'\. It holds .*d/b\.en"):
        read(pack(members), "b.en")
    with pytest.raises(UserError, match="`members:`"):
        read(pack(members))


def test_a_large_archive_offers_the_nearest_member(read):
    with pytest.raises(UserError, match=r"Did you mean 'z/train\.en'"):
        read(zipped({str(n): b"" for n in range(30)} | {"z/train.en": b""}), "train.en")


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["../a.en", "/a.en", "d/../../a.en", "..\\a.en", "C:\\a.en"])
def test_a_member_outside_its_folder_is_refused(read, pack, name):
    with pytest.raises(UserError, match="outside its folder"):
        read(pack({name: b"text"}), "*.en")


def test_links_are_followed_only_within_the_archive(read):
    content = tarred({"a": b"text", "d/in": "../a", "d/out": "../../a", "loop": "loop"})
    assert read(content, "d/in") == [b"text"]
    with pytest.raises(UserError, match="outside its folder"):
        read(content, "d/out")
    with pytest.raises(UserError, match="is a link"):
        read(content, "loop")
    link = zipfile.ZipInfo("a")
    link.external_attr = 0o120777 << 16
    with pytest.raises(UserError, match="is a link"):
        read(zipped({link: b"../a"}))


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_damage_is_reported(read, pack):
    content = pack(TEXT)
    middle = len(content) // 2
    for damaged in (content[:middle], content[:middle] + b"oops" + content[middle + 4 :]):
        with pytest.raises(UserError, match=r"my corpus.* damaged or cut short"):
            read(damaged)


def test_a_plain_tar_file_cut_short_is_reported(read):
    with pytest.raises(UserError, match="cut short"):
        read(tarred({"text": TEXT})[:20_000])


@pytest.mark.parametrize("kind", ["gz", "xz", "zip", "tar.gz"])
def test_expansion_is_limited(read, kind, monkeypatch):
    monkeypatch.setattr(archives, "FREE_EXPANSION", 1000)
    assert read(PACKERS[kind](TEXT)) == [TEXT]
    with pytest.raises(UserError, match="over 200 times its size"):
        read(PACKERS[kind](b"\n" * 2_000_000))


def test_the_limit_is_met_before_the_lines_are_read(tmp_path, monkeypatch):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a\n" * 2_000_000))
    with open_documents(tmp_path / "a.gz") as (document,), document.open() as stream:
        assert len(stream.read()) == 4_000_000
    monkeypatch.setattr(archives, "FREE_EXPANSION", 1_000_000)
    with pytest.raises(UserError, match="times its size"):
        sum(1 for _ in itertools.islice(read_text(tmp_path / "a.gz"), 500_000))


@pytest.mark.parametrize(
    ("content", "pattern", "message"),
    [
        (zipped({"[Content_Types].xml": b""}), None, "Save it as CSV"),
        (b"\x28\xb5\x2f\xfd....", None, "Zstandard"),
        (b"version https://git-lfs.github.com/spec/v1\n", None, "LFS pointer"),
        (gzip.compress(b"text"), "a.en", "not a zip or tar"),
    ],
    ids=["xlsx", "zstd", "lfs", "no archive"],
)
def test_other_kinds_of_file_are_named(read, content, pattern, message):
    with pytest.raises(UserError, match=message):
        read(content, pattern)
