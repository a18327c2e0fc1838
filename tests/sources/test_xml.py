import io

import pytest

from wordorder.errors import UserError
from wordorder.sources.lines import Options
from wordorder.sources.xml import read_sgml, read_xml
from wordorder.text.normalise import normalise


def read(reader, text, languages=("en", "ja"), saved_as="utf-8", **options):
    stream = io.BufferedReader(io.BytesIO(text.encode(saved_as)))
    rows = reader(stream, "t", Options(languages, **options))
    return [[normalise(side) for side in row] for row in rows]


def tmx(*units, prologue=""):
    body = "\n".join(
        "<tu><note>n</note>"
        + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items())
        + "</tu>"
        for unit in units
    )
    return f'{prologue}<tmx version="1.4"><header/><body>{body}</body></tmx>'


def test_sgml_is_unescaped_once_and_may_be_sloppy():
    text = """<refset setid="x"><doc docid="1">
        <seg id="1"> S & P <unk> R&amp;D &amp;lt; isn&apos;t &#233; ?a&copy=1 </seg>
        <SEG id=2>two
        lines</SEG><seg id="3"></seg><seg id="4"/>
        </doc></refset>"""
    first = "S & P <unk> R&D &lt; isn't é ?a&copy=1"
    assert read(read_sgml, text, ["en"]) == [[first], ["two lines"], [""], [""]]


@pytest.mark.parametrize("rest", ["<seg>b\n<seg>c</seg>", "<seg>b\n", "b</seg>"])
def test_an_unpaired_sgml_tag_is_placed(rest):
    with pytest.raises(UserError, match="line 2 has a <seg>"):
        read(read_sgml, f"<seg>a</seg>\n{rest}", ["en"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_iwslt_xml(encoding):
    text = f"""<?xml version="1.0" encoding="{encoding}"?>
        <!DOCTYPE mteval SYSTEM "mteval-xml-v1.3.dtd">
        <mteval><srcset srclang="english"><doc docid="1"><url>http://a.org?a&b</url><title>No</title>
        <seg id="1"> A café &amp; I. </seg></doc><doc docid="2"/>
        <doc><seg id="1"><![CDATA[a <b>]]></seg></doc></srcset></mteval>"""
    assert read(read_xml, text, ["en"], encoding) == [["A café & I."], ["a <b>"]]


def test_tmx_gives_a_row_a_unit():
    marked = "<bpt>&lt;b></bpt>A<ept>&lt;/b></ept> <hi>cat</hi>\x0b&amp;\nmore"
    units = {"ja-JP": "猫", "de": "Katze", "EN-US": marked}, {"en": "dog"}, {"de": "Eule"}
    text = tmx(*units, prologue='<!DOCTYPE tmx SYSTEM "tmx14.dtd">')
    assert read(read_xml, text) == [["A cat & more", "猫"], ["dog", ""]]
    assert read(read_xml, text, line_for_line=True)[2] == ["", ""]


@pytest.mark.parametrize(
    ("declared", "actual"), [("UTF-16", "utf-16"), ("Shift_JIS", "shift_jis"), ("UTF-16", "utf-8")]
)
def test_tmx_encodings(declared, actual):
    text = tmx({"en": "cat", "ja": "猫"}, prologue=f'<?xml version="1.0" encoding="{declared}"?>')
    assert read(read_xml, text, saved_as=actual) == [["cat", "猫"]]


def test_old_and_namespaced_tmx():
    text = tmx({"en": "cat", "ja": "猫"}).replace("xml:lang", "lang")
    assert read(read_xml, text.replace("<tmx", '<tmx xmlns="urn:tmx"')) == [["cat", "猫"]]


def test_other_language_tags_are_listed_and_can_be_named():
    text = tmx({"en": "cat", "jp": "猫"})
    with pytest.raises(UserError, match="no text in 'ja', only in en, jp"):
        read(read_xml, text)
    assert read(read_xml, text, columns=["en", "jp"]) == [["cat", "猫"]]


def test_wmt_xml_pairs_the_source_with_the_first_reference(caplog):
    text = """<dataset><collection><doc id="a">
        <src lang="ja"><p><seg id="1">猫</seg><seg id="2">犬</seg></p></src>
        <hyp lang="en"><p><seg id="1">hat</seg></p></hyp>
        <ref lang="en" translator="A"><p><seg id="2">dog</seg></p></ref>
        <ref lang="en" translator="B"><p><seg id="1">kitten</seg></p></ref></doc>
        <doc id="c"><src lang="ja"><p/></src><ref lang="en"/></doc><doc id="d"/>
        <doc id="b" testsuite="s"><src lang="ja"><p><seg id="1">鳥</seg></p></src></doc>
        </collection></dataset>"""
    assert read(read_xml, text) == [["", "猫"], ["dog", "犬"]]
    assert read(read_xml, text, ["ja", "en"]) == [["猫", ""], ["犬", "dog"]]
    assert "left out 1 test-suite" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx({"en": "&a;"}, prologue='<!DOCTYPE tmx [<!ENTITY a "aa">]>'), "defines XML entities"),
        (tmx({"en": "a"}, {"en": "S & P"}), "not well-formed XML .*line 2"),
        (tmx({"en": "a", "ja": "b"})[:-8], "not well-formed"),
        (tmx({"en": "<hi>" * 200 + "</hi>" * 200}), "limit of 100 levels"),
        ("<html><p>a</p></html>", "neither TMX"),
    ],
    ids=["entity", "ampersand", "cut", "deep", "other"],
)
def test_bad_xml_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        read(read_xml, text)
