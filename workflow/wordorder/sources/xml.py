"""Read segments from TMX, and from the test sets of WMT and IWSLT in SGML and XML."""

import functools
import html
import io
import logging
import re
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from wordorder.errors import UserError
from wordorder.sources.columns import match_languages
from wordorder.sources.lines import MAX_LINE_LENGTH, Options, beginning, decode, decode_lines

log = logging.getLogger(__name__)

MAX_DEPTH = 100

# NIST's format, with or without the <mteval> that makes it XML.
NIST_START = re.compile(r"(<[?!][^>]*>\s*)*<(mteval|srcset|refset|tstset)\b", re.IGNORECASE)

_SEGMENT_TAG = re.compile(r"<(/?)seg(?:\s[^<>]*)?>", re.IGNORECASE)
_ESCAPED = re.compile(
    r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});|<!\[CDATA\[(.*?)\]\]>", re.DOTALL
)
# A declaration that can be read as ASCII is not in UTF-16, whatever it says.
_DECLARED_ENCODING = re.compile(rb"""(?i)<\?xml[^>]*encoding=["'](?!utf)([\w.-]+)""")
# XML forbids these, yet translation memories are full of them.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_BREAK = re.compile(
    r"\b(br|hr|p|li|td|th|tr|div|h\d|[lpc]b|tab|par|line|nbsp|(line-?)?break)\b|\\[nrt]\b|[\n\t]",
    re.IGNORECASE,
)
_FORMATTING_CODES = {"bpt", "ept", "it", "ph", "ut"}


def read_sgml(stream: io.BufferedReader, name: str, options: Options) -> Iterator[Sequence[str]]:
    """Yield each <seg>. No parser will do, since these files hold bare `&` and `<`."""
    if len(options.languages) > 1:
        raise UserError(
            f"{name} is in NIST's SGML or XML, which holds one language. List a file for each "
            "language under `files:` (in an archive, `members:`)."
        )
    opened, segment = 0, ""
    lines = decode_lines(stream, name, options.encoding or _declared_encoding(stream.peek()))
    for number, line in enumerate(lines, 1):
        start = 0
        for tag in _SEGMENT_TAG.finditer(line):
            closing = bool(tag[1])
            if closing != bool(opened):
                raise _unpaired(name, opened or number)
            if closing:
                segment += line[start : tag.start()]
                yield [_ESCAPED.sub(_unescaped, segment)]
            elif tag[0].endswith("/>"):
                yield [""]
                continue
            opened, segment, start = 0 if closing else number, "", tag.end()
        if opened:
            segment += f"{line[start:]} "
            if len(segment) > MAX_LINE_LENGTH:
                break
    if opened:
        raise _unpaired(name, opened)


def _unescaped(match: re.Match[str]) -> str:
    return html.unescape(match[0]) if match[1] is None else match[1]


def _unpaired(name: str, line: int) -> UserError:
    return UserError(f"{name}, line {line:,} has a <seg> or </seg> without the other. Add it.")


def read_xml(stream: io.BufferedReader, name: str, options: Options) -> Iterator[Sequence[str]]:
    """Yield TMX's units or WMT's segments. `columns` may give the file's own language tags."""
    if NIST_START.match(beginning(stream, name, options.encoding)):
        yield from read_sgml(stream, name, options)
        return
    wanted = [str(code) for code in options.columns or options.languages]
    seen: set[str] = set()

    @functools.lru_cache(1000)
    def match(tags: tuple[str, ...]) -> list[int | None]:
        seen.update(tags)
        return match_languages(tags, wanted)

    suites = 0
    for unit in _units(stream, name, options.encoding):
        if "testsuite" in unit.attrib:
            suites += 1
            continue
        parts = [part for part in unit if part.tag in ("tuv", "src", "ref")]
        tags = tuple(part.get(_XML_LANG) or part.get("lang", "") for part in parts)
        sides = [{} if position is None else _segments(parts[position]) for position in match(tags)]
        # The side that lacks no segment sets the order.
        keys = (key for side in sorted(sides, key=len, reverse=True) for key in side)
        for key in dict.fromkeys(keys):
            yield [side.get(key, "") for side in sides]
        if options.line_for_line and unit.tag == "tu" and not any(sides):
            yield [""] * len(sides)

    if suites:
        log.warning("%s: left out %d test-suite document(s), as WMT's scoring does.", name, suites)
    if not seen:
        raise UserError(f"{name} is XML, but has neither TMX's <tu> nor WMT's <doc> with text.")
    for code, position in zip(wanted, match_languages(sorted(seen), wanted), strict=True):
        if position is None:
            raise UserError(
                f"{name} has no text in '{code}', only in {', '.join(sorted(seen))}. "
                "Correct the languages, or give the file's own tags as `columns:`."
            )


def _segments(part: Element) -> dict[str, str]:
    """Return one language's segments by id. TMX has one, which needs none."""
    if part.tag == "tuv":
        return {"": " ".join(map(_text, part.findall("seg")))}
    segments: dict[str, str] = {}
    for number, segment in enumerate(part.iter("seg"), 1):
        key = segment.get("id", str(number))
        # Where ids start again in each paragraph, a repeat must not replace the first.
        segments[f"{key} {number}" if key in segments else key] = _text(segment)
    return segments


def _text(element: Element) -> str:
    inner = (
        (_spacing(child) if child.tag in _FORMATTING_CODES else _text(child)) + (child.tail or "")
        for child in element
    )
    return (element.text or "") + "".join(inner)


def _spacing(code: Element) -> str:
    return " " if _BREAK.search(" ".join([*code.itertext(), *code.attrib.values()])) else ""


def _units(stream: io.BufferedReader, name: str, encoding: str | None) -> Iterator[Element]:
    """Stream the <tu> and <doc> elements, keeping only the current one in memory."""
    pieces = decode(stream, name, encoding or _declared_encoding(stream.peek()))
    cleaned = (_CONTROLS.sub(" ", piece) for piece in pieces)
    source = SimpleNamespace(read=lambda size: next(cleaned, ""))
    parents: list[Element] = []
    try:
        for event, element in ElementTree.iterparse(source, ("start", "end")):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                parents.append(element)
                if len(parents) > MAX_DEPTH:
                    raise UserError(
                        f"{name} nests elements beyond the limit of {MAX_DEPTH} levels."
                    )
                continue
            parents.pop()
            if element.tag in ("tu", "doc"):
                yield element
                if parents:
                    parents[-1].remove(element)
    except ElementTree.ParseError as error:
        raise UserError(
            f"{name} is not well-formed XML ({error}). Fix it there: a bare & must be &amp;."
        ) from None
    except DefusedXmlException:
        raise UserError(
            f"{name} defines XML entities, which are refused since they can grow without bound or "
            "read other files. Replace each with its text, and remove the <!ENTITY> lines."
        ) from None


def _declared_encoding(head: bytes) -> str | None:
    return found[1].decode() if (found := _DECLARED_ENCODING.match(head)) else None
