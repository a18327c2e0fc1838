"""Open users' files, whether plain, compressed or inside an archive. Nothing is extracted.

What a file is follows from its first bytes, since names of downloads often mislead.
"""

import bz2
import fnmatch
import gzip
import io
import lzma
import math
import posixpath
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from wordorder.errors import UserError, suggestion
from wordorder.sources.lines import decode_lines
from wordorder.text.normalise import normalise
from wordorder.util.files import PathLike

# Text packs about 4 to 1, and wordy XML about 20 to 1.
MAX_EXPANSION = 200
FREE_EXPANSION = 64_000_000  # bytes that any file may unpack to

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
}
_UNREADABLE = {
    b"\x28\xb5\x2f\xfd": "is packed with Zstandard. Unpack it first",
    b"7z\xbc\xaf": "is a 7z archive. Unpack it first",
    b"Rar!\x1a": "is a RAR archive. Unpack it first",
    b"\xd0\xcf\x11\xe0": "is an Office document. Save it as CSV or plain text",
    b"%PDF-": "is a PDF document. Give its text as one sentence a line",
    b"version https://git-lfs": "is only a Git LFS pointer. Get the file with `git lfs pull`",
}
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)

Opener = Callable[[], IO[bytes] | None]


@dataclass(frozen=True)
class Document:
    """A file or a member of an archive. `open` gives its unpacked bytes."""

    name: str
    open: Callable[[], AbstractContextManager[io.BufferedReader]]


def read_as_given(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """Stream the lines of a user's plain or compressed file, with their white space as it is."""
    with open_documents(path) as (document,), document.open() as stream:
        yield from decode_lines(stream, document.name, encoding)


def read_text(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    return map(normalise, read_as_given(path, encoding))


@contextmanager
def open_documents(path: PathLike, pattern: str | None = None) -> Iterator[list[Document]]:
    """Yield the members that match `pattern`, by name, or else the file or its only member."""
    name = str(path)
    with ExitStack() as stack:
        file = stack.enter_context(_open_file(path))
        packed = file.tell if file.seekable() else lambda: math.inf
        stream = _decompress(file)
        with _reporting_damage(name):
            head = stream.peek(512)
        if head.startswith((b"PK\3\4", b"PK\5\6")):
            members = _zip_members(stream, name, stack)
        elif head[257:263] in (b"ustar\0", b"ustar "):
            members = _tar_members(stream, name, stack, Path(file.name).stat().st_size)
        elif pattern is None:
            yield [Document(name, partial(_unpacked, lambda: stream, name, packed))]
            return
        else:
            raise UserError(f"{name} is not a zip or tar archive, so it has no `members:`.")
        labels = {member: f"{name}:{member}" for member in _select(list(members), pattern, name)}
        yield [
            Document(label, partial(_unpacked, members[member], label, packed))
            for member, label in labels.items()
        ]


def _open_file(path: PathLike) -> io.BufferedReader:
    file = Path(path).expanduser()
    try:
        return file.open("rb")
    except FileNotFoundError:
        place = "" if file.is_absolute() else f" Relative paths start at {Path.cwd()}."
        raise UserError(f"{path} does not exist.{place}") from None
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None


def _decompress(stream: Any) -> Any:
    head = stream.peek(10)
    for magic, decompressor in _DECOMPRESSORS.items():
        if re.match(magic, head):
            return io.BufferedReader(decompressor(stream))
    return stream


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise UserError(f"{name} is damaged or cut short ({error}). Get a new copy.") from None
    except (RuntimeError, NotImplementedError) as error:  # zipfile's passwords and rare methods
        raise UserError(f"{name} cannot be unpacked here ({error}). Unpack it first.") from None


def _check_expansion(unpacked: int, packed: float, name: str) -> None:
    if unpacked > FREE_EXPANSION + MAX_EXPANSION * packed:
        raise UserError(
            f"{name} unpacks to over {MAX_EXPANSION} times its size, which real text does not. "
            "If you trust the file, unpack it first."
        )


class _CheckedStream(io.RawIOBase):
    """A stream that reports damage in the user's terms, and stops at the limit on expansion."""

    def __init__(self, stream: io.BufferedIOBase, name: str, packed: Callable[[], float]):
        self.stream, self.name, self.packed, self.unpacked = stream, name, packed, 0
        self.ahead = bytearray()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self.ahead:
            self._read_ahead()
        count = min(len(buffer), len(self.ahead))
        buffer[:count] = self.ahead[:count]
        del self.ahead[:count]
        return count

    def _read_ahead(self) -> None:
        """Read a block. If the compression ratio is suspect, read on, to reach the limit early."""
        with _reporting_damage(self.name):
            while block := self.stream.read(1 << 16):
                self.ahead += block
                self.unpacked += len(block)
                _check_expansion(self.unpacked, self.packed(), self.name)
                if self.unpacked <= MAX_EXPANSION * self.packed():
                    return


@contextmanager
def _unpacked(
    opener: Opener, name: str, packed: Callable[[], float]
) -> Iterator["io.BufferedReader[Any]"]:
    with _reporting_damage(name):
        stream = _decompress(opener())
    with stream, io.BufferedReader(_CheckedStream(stream, name, packed), 1 << 16) as checked:
        head = checked.peek()
        for magic, problem in _UNREADABLE.items():
            if head.startswith(magic):
                raise UserError(f"{name} {problem}.")
        yield checked


def _zip_members(stream: IO[bytes], name: str, stack: ExitStack) -> dict[str, Opener]:
    with _reporting_damage(name):
        archive = stack.enter_context(zipfile.ZipFile(stream))
    if {"[Content_Types].xml", "META-INF/manifest.xml"} & set(archive.namelist()):
        raise UserError(f"{name} is an Office document. Save it as CSV or plain text.")

    def open_member(info: zipfile.ZipInfo) -> IO[bytes]:
        if stat.S_ISLNK(info.external_attr >> 16):
            raise UserError(f"{name}:{info.filename} is a link. Name the member that has the text.")
        _check_expansion(info.file_size, info.compress_size, f"{name}:{info.filename}")
        return archive.open(info)

    files = (info for info in archive.infolist() if not info.is_dir())
    return {_inside(info.filename, name): partial(open_member, info) for info in files}


def _tar_members(stream: IO[bytes], name: str, stack: ExitStack, size: int) -> dict[str, Opener]:
    files = {}
    with _reporting_damage(name):
        archive = stack.enter_context(tarfile.TarFile(fileobj=stream))
        for info in archive:
            _check_expansion(info.offset_data + info.size, size, name)
            if info.isfile() or info.issym() or info.islnk():
                files[_inside(info.name, name)] = info
        # A compressed file's own checksum comes last, and only it shows some kinds of damage.
        stream.read(1 << 20)

    def open_member(info: tarfile.TarInfo) -> IO[bytes] | None:
        if not info.isfile():
            folder = posixpath.dirname(info.name) if info.issym() else ""
            linked = files.get(_inside(posixpath.join(folder, info.linkname), name))
            if linked is None or not linked.isfile():
                raise UserError(f"{name}:{info.name} is a link. Name the member that has the text.")
            info = linked
        return archive.extractfile(info)

    return {member: partial(open_member, info) for member, info in files.items()}


def _inside(member: str, archive: str) -> str:
    """Return a member's plain name, having checked that it stays within the archive."""
    plain = posixpath.normpath(member.replace("\\", "/"))
    if re.match(r"/|\.\.(/|$)|[A-Za-z]:/", plain):
        raise UserError(
            f"{archive} has a member that points outside its folder, to {member}, so it is "
            "refused. Get the archive from a source that you trust."
        )
    return plain


def _select(members: Sequence[str], pattern: str | None, archive: str) -> list[str]:
    # macOS adds a hidden companion of each file, which globs would match.
    members = sorted(m for m in members if not posixpath.basename(m).startswith(("._", ".DS_")))
    listing = ", ".join(members[:20]) + (", ..." if len(members) > 20 else "") or "no files"
    if pattern is None:
        if len(members) != 1:
            raise UserError(f"{archive} holds {listing}. Say what to read with `members:`.")
        return members
    pattern = _inside(pattern, archive)
    if pattern in members:
        return [pattern]
    if matches := [member for member in members if fnmatch.fnmatchcase(member, pattern)]:
        return matches
    hint = f"It holds {listing}."
    if len(members) > 20 and (nearest := suggestion(pattern, members)).endswith("?"):
        hint = nearest
    raise UserError(f"{archive} has no member '{pattern}'. {hint}")
