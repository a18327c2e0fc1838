"""Read a corpus's sources, in whatever form they come, as rows with a side for each language."""

import io
import itertools
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace

from wordorder.config.sections import LocalSource
from wordorder.errors import UserError
from wordorder.sources.archives import Document, open_documents
from wordorder.sources.delimited import read_csv, read_tsv
from wordorder.sources.demo import generate
from wordorder.sources.json import read_jsonl, read_parquet
from wordorder.sources.lines import (
    MAX_LINE_LENGTH,
    SAMPLE_SIZE,
    Options,
    beginning,
    decode_lines,
    zip_to_last_text,
)
from wordorder.sources.lines import Role as Role
from wordorder.sources.sanity import placeholder_warnings, sanity_warnings
from wordorder.sources.xml import NIST_START, read_sgml, read_xml
from wordorder.text.normalise import normalise
from wordorder.text.tokenise import keep_tokens
from wordorder.util.files import PathLike, read_json, write_lines, wrong_checksum

log = logging.getLogger(__name__)

Rows = Iterator[Sequence[str]]

_CHECKSUMS = ("sha256", "md5")


def _read_plain(stream: io.BufferedReader, name: str, options: Options) -> Rows:
    if len(options.languages) > 1:
        raise UserError(
            f"{name} has `format: text`, which holds one language. List a file for each language "
            "under `files:`, or set `format: tsv`."
        )
    return zip(decode_lines(stream, name, options.encoding))


FORMATS: dict[str, Callable[[io.BufferedReader, str, Options], Rows]] = {
    "text": _read_plain,
    "tsv": read_tsv,
    "csv": read_csv,
    "jsonl": read_jsonl,
    "parquet": read_parquet,
    "sgml": read_sgml,
    "tmx": read_xml,
    "xml": read_xml,
}
_SUFFIXES = {name: name for name in FORMATS if name != "text"} | {
    "json": "jsonl",
    "ndjson": "jsonl",
    "sgm": "sgml",
}
_BEGINNINGS = {
    re.compile(r"PAR1\x15"): "parquet",
    NIST_START: "sgml",
    re.compile(r"<\?xml|<tmx\b"): "xml",
    re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:'): "jsonl",
}
_TO_SUBTITLE_TEXT = r"sed -E '/-->|^WEBVTT|^[0-9]*\s*$/d; s/<[^>]*>//g' FILE"
TREEBANK_LINE = re.compile(r"^1(\t[^\t\n]+){9}$")
# Each with its suffixes, a line that gives it away, and a command that prints its sentences.
_REFUSED = {
    "a treebank": ("conll conllu", TREEBANK_LINE.pattern, "sed -n 's/^# text = //p' FILE"),
    "subtitles": ("srt vtt", r"^[\d:]+[,.]\d+ --> \d|\AWEBVTT", _TO_SUBTITLE_TEXT),
    "a gettext catalogue": ("po pot", r'^msgid "', "po2tmx -l CODE FILE out.tmx"),
}


def read_sources(
    sources: Sequence[LocalSource],
    languages: Sequence[str],
    raw: PathLike,
    *,
    pretokenised: bool = False,
) -> None:
    """Write the rows of all sources to one file, with a tab between the sides.

    Text that comes with links is `pretokenised`: it keeps all its lines, and all its tokens.
    """
    parts = (part for source in sources for part in _listed(source))
    rows = (row for source in parts for row in read_source(source, languages, pretokenised))
    write_lines(raw, map("\t".join, rows))


def read_sentences(
    path: PathLike,
    encoding: str | None,
    language: str | None,
    column: str | None = None,
    role: Role = "source",
    trees: bool = False,
) -> Iterator[str]:
    """Stream the sentences of a command's file, in any format, without normalising them.

    With `trees`, CoNLL-U is passed on line by line, where it would be refused.
    """
    languages = [language or "the sentences"]
    options = Options(languages, encoding=encoding, line_for_line=True, role=role, column=column)
    with open_documents(path) as (document,), document.open() as stream:
        head = beginning(stream, document.name, encoding).splitlines() if trees else []
        is_tree = any(map(TREEBANK_LINE.match, head))
        kind = "text" if is_tree else _detect_format(document.name, stream, options)
        yield from (line for (line,) in FORMATS[kind](stream, document.name, options))


def _delimiter(lines: Sequence[str]) -> str | None:
    """Find the tabs or bars that cut every line alike. One stray tab makes no table."""
    filled = [line.strip() for line in lines[:100] if line.strip()]
    for delimiter in "\t", "|||":
        counts = {line.count(delimiter) for line in filled}
        is_numbered = all(line.partition(delimiter)[0].isdecimal() for line in filled)
        if counts and 0 not in counts and (filled[1:] or is_numbered or delimiter != "\t"):
            return delimiter
    return None


def refuse_fields(lines: Sequence[str], name: str) -> None:
    if delimiter := _delimiter(lines):
        raise UserError(
            f"Each line of {name} has fields, with {'tabs' if delimiter.isspace() else delimiter} "
            f"between them, as in {max(lines[:3], key=len)[:80]!r}. Ids, links or a second "
            "language would count as words. Choose the sentences' field by its number, with "
            "--column. In a config, set `columns:`, or `format: text` to read the whole line."
        )


def _listed(source: LocalSource) -> list[LocalSource]:
    """Return the sources that an mtdata id was found to stand for, or else the source itself."""
    if "listing" not in source:
        return [source]
    checksums = {key: value for key, value in source.items() if key in _CHECKSUMS}
    return [part | checksums for part in read_json(source["listing"])]


def read_source(
    source: LocalSource, languages: Sequence[str], pretokenised: bool = False
) -> Iterator[list[str]]:
    """Yield a row of normalised sides for each record of a source. A missing side is blank."""
    if "generate" in source:
        name = "the generated corpus"
        raw: Rows = generate(source["generate"], source.get("seed", 1), languages)
    else:
        name = " and ".join(map(str, source.get("files") or [source["file"]]))
        raw = _read_files(source, languages, name, pretokenised)
    if markers := source.get("missing"):
        raw = (["" if any(m in side for m in markers) else side for side in row] for row in raw)
    tidy = keep_tokens if pretokenised else normalise
    blank = set(source.get("blank", ()))
    rows = ([tidy("" if side.strip() in blank else side) for side in row] for row in raw)

    sample = list(itertools.islice(rows, SAMPLE_SIZE))
    for warning in sanity_warnings(sample, languages):
        log.warning("%s: %s", name, warning)
    count, has_text, short = 0, False, Counter[tuple[str, str]]()
    for count, row in enumerate(itertools.chain(sample, rows), 1):
        if max(map(len, row)) > MAX_LINE_LENGTH:
            raise UserError(
                f"{name}, record {count:,} is longer than the limit of {MAX_LINE_LENGTH:,} "
                "characters. Give one sentence a record."
            )
        has_text = has_text or any(row)
        short.update(each for each in zip(languages, row, strict=True) if 0 < len(each[1]) <= 40)
        if len(short) > 100_000:
            short = Counter(dict(short.most_common(1000)))
        yield row
    for warning in placeholder_warnings(short, count):
        log.warning("%s: %s", name, warning)
    if not has_text:
        raise UserError(
            f"Found no text in {name}. Check the file, and any `format:` or `columns:`."
        )
    log.info("Read %s rows from %s", f"{count:,}", name)


def _read_files(
    source: LocalSource, languages: Sequence[str], name: str, line_for_line: bool
) -> Rows:
    delimiter = source.get("delimiter")
    options = Options(
        languages,
        source.get("columns"),
        source.get("header"),
        "\t" if delimiter in ("\\t", "tab") else delimiter,
        source.get("encoding"),
        line_for_line,
    )
    paths = source.get("files") or [source["file"]]
    members: Sequence[str | None] = source.get("members") or [None]
    with ExitStack() as stack:
        groups = [
            stack.enter_context(open_documents(path, member))
            for path, member in itertools.product(paths, members)
        ]
        if "url" not in source:
            _verify(source, paths, name)
        if len(groups[0]) != len(groups[-1]):
            raise UserError(
                f"In {name}, the first of `members:` matches {len(groups[0])} files but the second "
                f"{len(groups[1])}. Each file needs its counterpart in the other language."
            )
        for documents in zip(*groups, strict=True):
            if len(documents) == 1:
                yield from _read_document(documents[0], source.get("format"), options)
            else:
                yield from _read_aligned(documents, source.get("format"), options)


def _verify(source: LocalSource, paths: Sequence[str], name: str) -> None:
    """Check a local file against its checksum. A download was checked as it came."""
    checksums = {key: str(value) for key, value in source.items() if key in _CHECKSUMS}
    if wrong := wrong_checksum(paths[0], checksums):
        raise UserError(
            f"{name} {wrong}. Get a new copy, or correct the source's checksum if you know the "
            "file to have changed."
        )


def _read_document(document: Document, kind: str | None, options: Options) -> Rows:
    with document.open() as stream:
        kind = kind or _detect_format(document.name, stream, options)
        yield from FORMATS[kind](stream, document.name, options)


def _detect_format(name: str, stream: io.BufferedReader, options: Options) -> str:
    suffix = re.sub(r"\.(gz|xz|bz2)$", "", name.lower()).rpartition(".")[2]
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    head = beginning(stream, name, options.encoding).lstrip("\ufeff")
    for what, (suffixes, line, command) in _REFUSED.items():
        if suffix in suffixes.split() or re.search(line, head, re.MULTILINE):
            raise UserError(f"{name} holds {what}, not a sentence a line. Convert it: {command}")
    for pattern, kind in _BEGINNINGS.items():
        if pattern.match(head):
            return kind
    is_table = len(options.languages) > 1 or options.columns or options.delimiter or options.header
    lines = head.split("\n")[:-1] or [head]  # The last may be cut short.
    if is_table or (options.column and _delimiter(lines)):
        return "tsv"
    refuse_fields(lines, name)
    return "text"


def _read_aligned(documents: Sequence[Document], kind: str | None, options: Options) -> Rows:
    """Join a file for each language. Blank lines at their ends are no sentences."""

    def side(number: int) -> Iterator[str]:
        columns = options.columns and [options.columns[number]]
        own = replace(options, languages=[options.languages[number]], columns=columns)
        rows = _read_document(documents[number], kind, replace(own, line_for_line=True))
        return (line for (line,) in rows)

    return zip_to_last_text([side(0), side(1)], [document.name for document in documents])
