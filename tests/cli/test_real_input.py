"""Files as people have them, given to the commands."""

import io
import json
import os
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

import wordorder
from wordorder.cli.main import main
from wordorder.sources.read import read_source
from wordorder.util.files import write_lines

GOOD = ["Der Hund schläft heute im Garten.", "Die Katze sitzt auf dem Dach."]
BAD = ["Ein Vogel singt heute im Wald.", "Es regnet auf dem Land."]
CAT = "猫が屋根の上で眠っている。"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command among these files. Give what it printed, or its error."""
    monkeypatch.chdir(tmp_path)

    def run(line, files=(), typed=b"", status=0):
        for name, lines in dict(files).items():
            write_lines(name, lines)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
        assert main(line.split()) == status
        out, err = capsys.readouterr()
        assert not (status and out)
        return err if status else out

    return run


def jsonl(lines):
    return [json.dumps({"doc_id": "news_0", "text": line}) for line in lines]


def sgml(lines):
    segments = [f'<seg id="{n}">{line}</seg>' for n, line in enumerate(lines, 1)]
    return ['<refset setid="a">', '<doc docid="b">', *segments, "</doc>", "</refset>"]


@pytest.mark.parametrize(
    ("suffix", "form"), [("jsonl", jsonl), ("sgm", sgml), ("txt", jsonl), ("de", sgml)]
)
@pytest.mark.parametrize(
    "line",
    [
        "score a.{0} b.{0} --language de",
        "compare b.{0} a.{0} b.{0} --resamples 5",
        "align a.{0} b.{0} --model eflomal",
        "il a.{0} b.{0} links --languages de de",
    ],
)
def test_markup_is_not_taken_for_sentences(command, line, suffix, form):
    files = {f"a.{suffix}": form(BAD), f"b.{suffix}": form(GOOD), "a.x": BAD, "b.x": GOOD}
    expected = command(line.format("x"), files | {"links": ["0-1 1-0"] * 2})
    assert command(line.format(suffix)).replace(f".{suffix}", ".x").split() == expected.split()


def test_a_record_with_several_texts_is_refused_with_a_cure_that_a_command_has(command):
    error = command("score a a", {"a": ['{"old": "A b.", "mt": "C d."}'] * 2}, status=1)
    assert "not clear which column" in error
    assert "--column" in error


@pytest.mark.parametrize(
    ("code", "line", "tokeniser"),
    [
        ("th", "ฉันกินข้าวที่บ้านทุกวัน", "char"),
        ("km", "ខ្ញុំញ៉ាំបាយនៅផ្ទះ", "char"),
        ("yue", "我今日好開心", "zh"),
        ("zho_Hant", "我今日好開心", "zh"),
        ("jpn", CAT, "ja-mecab"),
        ("zh-Latn", "wo jintian hen kaixin", "13a"),
    ],
)
def test_sacrebleu_has_a_tokeniser_that_suits_the_script(code, line, tokeniser):
    scores = wordorder.score([line], [line], code)
    assert scores["sacrebleu"] == pytest.approx(100)
    assert f"tok:{tokeniser}" in scores["sacrebleu_signature"]


def test_scoring_text_that_is_not_segmented_is_refused(command):
    assert command("score a a", {"a": wordorder.tokenize([CAT], "ja")}).startswith("bleu")
    assert command("score a a --language ja", {"a": [CAT]}).startswith("bleu")
    for line in "score a a", "score a a --language jp", "align a a --languages jp jp":
        assert "a is not segmented into words" in command(line, status=1)


@pytest.mark.parametrize("line", ["align a a", "il a a links", "analyse a a --tokenized"])
def test_text_that_is_not_segmented_gets_no_links(command, line):
    assert "with --languages" in command(line, {"a": [CAT], "links": ["0-0"]}, status=1)


def test_chrf_under_sacrebleus_signature_is_sacrebleus_and_ours_say_what_was_done():
    curly = "L’eau qu’il boit n’est pas froide."
    rows = wordorder.compare([curly], [curly.replace("’", "'")], [curly], language="fr")
    first = {row["metric"]: row for row in rows if row["system"] == "system 1"}
    assert first["chrf"]["value"] == pytest.approx(65.6, abs=0.05)
    assert first["bleu"]["value"] == 100
    assert "|text:tokenised-moses|" in first["bleu"]["signature"]
    assert "version:" not in first["bleu"]["signature"]


PIECES = [
    *"ab .,'’-\t\u00a0\u200b\u00ad\x1c\x07猫",
    "é",
    "e\u0301",
    "&amp;",
    " the",
    " 1.5",
    "<skipped>",
]
LINE = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=25).map("".join)
LINE = LINE.map(lambda line: "".join(c for c in line if c not in "\n\r\ufeff"))


@settings(max_examples=150)
@given(st.lists(st.tuples(LINE, LINE, LINE), max_size=4), st.sampled_from([None, "fr", "th", "zh"]))
def test_a_figure_with_sacrebleus_signature_is_sacrebleus(tmp_path_factory, rows, code):
    folder = tmp_path_factory.mktemp("texts")
    first, second, third = zip(("a b c d e",) * 3, *rows, strict=True)
    texts = {folder / "ref": first, folder / "hyp": second, folder / "more": third}
    for path, lines in texts.items():
        write_lines(path, lines)
    reference, output, more = texts
    found = wordorder.compare(
        reference, output, output, language=code, more_references=[more], resamples=1
    )
    theirs = [row for row in found if "|version:" in row["signature"]]
    assert not code or {row["metric"] for row in theirs} == {"chrf", "sacrebleu"}
    for row in theirs:
        stated = dict(part.split(":") for part in row["signature"].split("|"))
        metric = BLEU(tokenize=stated["tok"]) if "tok" in stated else CHRF()
        value = metric.corpus_score(second, [third, first]).score
        assert row["value"] == pytest.approx(value, abs=0.0051)
        assert row["signature"] == str(metric.get_signature())


def test_text_in_another_normal_form_scores_the_same_under_our_signature(command):
    files = {"a": [unicodedata.normalize("NFD", line) for line in GOOD], "b": GOOD}
    name, value, signature = command("score a b", files).splitlines()[0].split()
    assert (name, value, signature.split("|")[-2]) == ("bleu", "100.00", "text:nfc")


def test_scores_name_which_file_was_which(command):
    output = command("score ref.de hyp.de", {"ref.de": GOOD, "hyp.de": BAD})
    assert "hypotheses: ref.de\n" in output
    assert "reference: hyp.de\n" in output


def test_il_takes_human_links_and_prints_nothing_before_an_error(command):
    files = {"s": ["a b"] * 2, "t": ["x y"] * 2, "links": ["0-1 1-0", "0-1 1-0 1p1 0?0"]}
    assert command("il s t links", files) == "y x\ny x\n"
    assert "links, line 2" in command("il s t links", {"links": ["0-1", "0-7"]}, status=1)


def test_raw_text_is_aligned_by_the_tokens_that_tokenize_prints(command):
    raw = {"a": ["Yes, he didn't.", "No, he did."], "b": [CAT, "猫が寝る。"]}
    tokens = {
        f"{name}.tok": command(
            f"tokenize --language {code}", typed="\n".join(raw[name]).encode()
        ).splitlines()
        for name, code in [("a", "en"), ("b", "ja")]
    }
    expected = command("align a.tok b.tok --model eflomal", tokens)
    assert command("align a b --languages en ja --model eflomal", raw) == expected


def test_detokenize_follows_a_file_and_keeps_blank_lines(command):
    typed = b"l' eau !\n\noui"
    assert (
        command("detokenize --language fr --like a", {"a": ["C’est!"] * 3}, typed)
        == "L’eau!\n\nOui\n"
    )


@pytest.mark.parametrize("line", ["tokenize --language de", "score a a"])
def test_bytes_that_are_not_utf_8_get_the_commands_own_cure(command, tmp_path, line):
    (tmp_path / "a").write_bytes(typed := "schläft".encode("cp1252"))
    assert "`--encoding cp1252`" in command(line, typed=typed, status=1)
    assert command(f"{line} --encoding cp1252", typed=typed)


@pytest.mark.parametrize("value", ["__NULL__", "#N/A", "NaN", "None"])
def test_a_value_that_fills_a_side_gets_a_warning_and_can_be_dropped(tmp_path, caplog, value):
    rows = [
        f"None of {n} came.\t{value if n >= 1800 else f'Von {n} kam keiner.'}" for n in range(2000)
    ]
    write_lines(tmp_path / "a.tsv", rows)
    source = {"file": str(tmp_path / "a.tsv")}
    assert all(map(all, read_source(source, ["en", "de"])))
    assert f"de side is {value!r} in 200 of 2,000 rows" in caplog.text
    assert f"`blank: [{value!r}]`" in caplog.text
    assert sum(map(all, read_source(source | {"blank": [value]}, ["en", "de"]))) == 1800


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("suffix", "lines", "what"),
    [
        ("conllu", ["# text = Hi", "1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_"], "a treebank"),
        ("srt", ["1", "00:00:01,000 --> 00:00:02,000", "Hi"], "subtitles"),
        ("vtt", ["WEBVTT", "", "00:01.000 --> 00:02.000", "Hi"], "subtitles"),
        ("po", ["# A comment", 'msgid "Hi"', 'msgstr "Hallo"'], "a gettext catalogue"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_what_it_is(command, suffix, lines, what, named):
    name = f"a.{suffix if named else 'txt'}"
    for line in f"score {name} {name}", f"init {name} {name} --languages en de":
        error = command(line, {name: lines}, status=1)
        assert f"{name} holds {what}" in error
        assert "Convert it: " in error


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("<ph>&lt;br/&gt;</ph>", "first line second"),
        ('<ph type="lb"/>', "first line second"),
        ('<ept i="1">&lt;/p&gt;</ept>', "first line second"),
        ('<bpt i="1">&lt;b&gt;</bpt>', "first linesecond"),
    ],
)
def test_a_code_that_stands_for_a_break_leaves_a_space(tmp_path, code, expected):
    unit = f'<tu><tuv xml:lang="en"><seg>first line{code}second</seg></tuv></tu>'
    write_lines(tmp_path / "a.tmx", [f"<tmx><body>{unit}</body></tmx>"])
    assert list(read_source({"file": str(tmp_path / "a.tmx")}, ["en"])) == [[expected]]


def test_init_refuses_a_pipe(command, tmp_path):
    os.mkfifo(tmp_path / "a.en")
    assert "a.en is a pipe" in command("init a.en a.de", {"a.de": GOOD}, status=1)
    assert not (tmp_path / "study.yaml").exists()
