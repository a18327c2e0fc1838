import json
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordorder
from toys import paragraphs, toy_checkpoint, toy_sentences
from wordorder.align.il import Policy
from wordorder.cli.main import main
from wordorder.errors import UserError
from wordorder.nn.frozen import Encoder
from wordorder.util.files import read_lines, read_table, write_lines

SENTENCES = list(toy_sentences(40, seed=1))
SOURCE = [" ".join(words) for words, _ in SENTENCES]
MOVED = [" ".join(words[i] for i in order) for words, order in SENTENCES]
BACKWARDS = [" ".join(words[::-1]) for words, _ in SENTENCES]


def values(rows, system="system 1"):
    return {row["metric"]: row["value"] for row in rows if row["system"] == system}


def words(count):
    return " ".join(["w"] * count)


def pharaoh(links):
    return " ".join(f"{i}-{j}" for i, j in links)


def one(sources, targets, links, **options):
    texts = [words(sources)], [words(targets)]
    return wordorder.analyse(*texts, links=[[pharaoh(links)]], resamples=1, **options)


@pytest.mark.parametrize(
    ("pair", "possible", "expected"),
    [
        ("en-fr", False, [8.16, 43.89, 3.78, 5.41]),
        ("en-fr", True, [11.90, 4.66, 25.06, 16.93]),
        ("en-et", False, [11.03, 17.63, 8.59, 39.54]),
        ("ja-en", False, [20.33, 17.33, 24.70, 28.98]),
    ],
)
def test_human_links_give_the_figures_of_an_independent_script(shared, pair, possible, expected):
    source, target, links = (shared / "reference/gold" / pair / n for n in ("src", "tgt", "links"))
    options = {"languages": pair.split("-"), "tokenized": True, "possible": possible}
    found = values(wordorder.analyse(source, target, links=[links], **options), str(target))
    assert [found[name] for name in ("nm", "usw", "crossings", "anticipation-3")] == expected


@given(st.integers(2, 40))
def test_the_identity_has_no_crossings_and_the_reversal_all(n):
    same = values(one(n, n, [(i, i) for i in range(n)]))
    assert same == dict.fromkeys(same, 0) | {"frs": 100}
    reverse = values(one(n, n, [(i, n - 1 - i) for i in range(n)]))
    assert (reverse["crossings"], reverse["frs"], reverse["usw"]) == (100, 0, 0)


LINKS = st.sets(st.tuples(st.integers(0, 7), st.integers(0, 5)), min_size=1, max_size=14)


@given(LINKS, LINKS)
def test_the_metrics_follow_their_definitions(links, theirs):
    both = [[pharaoh(links)], [pharaoh(theirs)]]
    rows = wordorder.analyse([words(8)], [words(6)], links=both, reference=[words(6)], resamples=1)
    found, pairs = (
        values(rows),
        [(a, b) for a, b in combinations(links, 2) if a[0] != b[0] and a[1] != b[1]],
    )
    crossing = sum((a[0] < b[0]) != (a[1] < b[1]) for a, b in pairs)
    orders = [
        wordorder.source_order(8, [(j, i) for i, j in x], Policy("first")) for x in (links, theirs)
    ]
    differing = sum(orders[1].index(a) > orders[1].index(b) for a, b in combinations(orders[0], 2))
    expected = {
        "crossings": crossing / max(len(pairs), 1),
        "nm": sum(abs((i + 1) / 8 - (j + 1) / 6) for i, j in links) / max(len(links), 1),
        "usw": 1 - len({i for i, _ in links}) / 8,
        "anticipation-3": len({j for i, j in links if i >= j + 3}) / 6,
        "lrscore": 1 - (differing / 28) ** 0.5,
    }
    assert {k: found[k] / 100 for k in expected} == pytest.approx(expected, abs=1e-4)
    assert "lrscore" not in values(rows, "reference")


def test_a_short_translation_pays_for_its_brevity():
    rows = wordorder.analyse(["a b"], ["x y"], reference=["x y z w"], links=[["0-0 1-1"]] * 2)
    assert values(rows)["lrscore"] == 36.79


def test_lrscore_sorts_a_word_by_its_first_link():
    texts, links = (["he ate it there"], ["er hat es dort gegessen"]), ["0-0 1-1 1-4 2-2 3-3"]
    options = {"reference": ["er aß es dort"], "links": [links, ["0-0 1-1 2-2 3-3"]]}
    assert values(wordorder.analyse(*texts, **options))["lrscore"] == 100


def test_each_translation_is_tested_against_the_first_and_against_the_reference():
    links = [["0-0 1-1"] * 9, ["0-1 1-0"] * 9, ["0-1 1-0"] * 9]
    lines = ["a b"] * 9
    rows = wordorder.analyse(lines, {"old": lines, "new": lines}, reference=lines, links=links)
    tested = {(r["system"], r["baseline"]): r["p"] for r in rows if r["metric"] == "crossings"}
    assert {pair: p and p < 0.05 for pair, p in tested.items()} == {
        ("old", None): None,
        ("new", "old"): True,
        ("reference", "old"): True,
        ("old", "reference"): True,
        ("new", "reference"): False,
    }


def test_one_line_shows_no_significant_difference():
    rows = wordorder.analyse(["a b"], ["x y"], ["y x"], links=[[[(0, 0), (1, 1)]], ["0-1 1-0"]])
    assert {row["p"] for row in rows} == {None, 1}
    rows = wordorder.compare(["a b c d"], ["a b c d"], ["d c b a"])
    assert min(row[key] or 1 for row in rows for key in ("p", "p_sacrebleu")) >= 0.5


@pytest.mark.parametrize("size", [5, 20, 40])
def test_paragraphs_have_the_figures_of_their_sentences(shared, size):
    lines = [list(read_lines(shared / "reference/gold/en-et" / n)) for n in ("src", "tgt", "links")]
    by_sentence = values(wordorder.analyse(*lines[:2], links=lines[2:], resamples=1))
    *texts, links = paragraphs(*lines, size)
    found = values(wordorder.analyse(*texts, links=[links], resamples=1))
    assert found == pytest.approx(by_sentence, rel=0.2)


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return toy_checkpoint(tmp_path_factory.mktemp("checkpoint"))


@pytest.fixture
def encoded(monkeypatch):
    """Count the sentences that the aligner's encoder reads."""
    counts, encode = [], Encoder.__call__

    def spy(self, sentences, language):
        counts.append(len(found := encode(self, sentences, language)))
        return found

    monkeypatch.setattr(Encoder, "__call__", spy)
    return counts


def test_each_distinct_sentence_is_encoded_once_and_a_new_system_alone(
    checkpoint, encoded, tmp_path
):
    options = {"tokenized": True, "checkpoint": checkpoint, "output": tmp_path, "resamples": 9}
    first = wordorder.analyse(SOURCE, MOVED, MOVED[:20] + SOURCE[20:], **options)
    assert sum(encoded) == len({*SOURCE}) + len({*MOVED, *SOURCE[20:]})
    encoded.clear()
    second = wordorder.analyse(SOURCE, MOVED, MOVED[:20] + SOURCE[20:], BACKWARDS, **options)
    assert sum(encoded) == len({*SOURCE}) + len({*BACKWARDS})
    assert second[: len(first)] == first
    encoded.clear()
    wordorder.analyse(SOURCE, MOVED, **options | {"layer": 2})
    assert encoded


@pytest.mark.parametrize("native", [False, True])
def test_bf16_is_used_only_where_the_cpu_has_it(checkpoint, monkeypatch, native):
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"avx512_bf16": native})
    rows = wordorder.analyse(SOURCE, SOURCE, tokenized=True, checkpoint=checkpoint, resamples=1)
    assert f" in {'bf16' if native else 'fp32'}," in rows[0]["signature"]
    assert values(rows)["usw"] == 0


ENGLISH = ["What is it that you have done with the keys of this house?"] * 5
GERMAN = ["Ich weiß nicht, ob sie mit der Katze auf das Dach ist."] * 5


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([ENGLISH, GERMAN[:4]], {}, "system 1 has 4 lines but the source has 5"),
        ([GERMAN, ENGLISH], {}, "the source should be in 'en', but looks to be in 'de'"),
        ([ENGLISH, GERMAN, ENGLISH], {}, "system 2 should be in 'de', but looks to be in 'en'"),
        ([ENGLISH, ["猫が屋根の上で眠っている。"] * 5], {}, "looks to be in the H.* script"),
        ([ENGLISH, GERMAN], {"languages": None}, "--languages en de"),
        ([ENGLISH, GERMAN], {"links": [["0-0"] * 4]}, "links 1 has 4 lines"),
        ([ENGLISH, GERMAN], {"links": [["0-0"] * 4 + ["0p40"]]}, "line 5: the link 0-40 lies"),
        ([ENGLISH, GERMAN, GERMAN], {"links": [["0-0"] * 5]}, "1 files of links for 2"),
        ([["it 's a-b/c ."], ["ja ."]], {"links": [["0-0 3-1"]]}, "Add --tokenized"),
        ([["a"], [words(6000)]], {}, "over the limit of 5,000"),
        ([[""], [""]], {}, "is empty"),
    ],
)
def test_bad_input_is_refused_before_any_model_loads(tmp_path, texts, options, message):
    given = {"languages": ["en", "de"], "checkpoint": tmp_path, "output": tmp_path / "out"}
    with pytest.raises(UserError, match=message):
        wordorder.analyse(*texts, **given | options)
    assert not list(tmp_path.iterdir())


def test_a_folder_with_other_results_is_not_overwritten(tmp_path):
    write_lines(tmp_path / "scores.tsv", ["mine"])
    with pytest.raises(UserError, match="holds other results"):
        one(2, 2, [(0, 0)], output=tmp_path)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Two translations of known links, one under a hostile name and with a hostile word."""
    monkeypatch.chdir(tmp_path)
    write_lines("src", [f"{line} </script><b>" for line in SOURCE])
    write_lines("=same", SOURCE)
    write_lines("<i>moved", MOVED)
    write_lines("1", [pharaoh((i, i) for i in order) for _, order in SENTENCES])
    write_lines("2", [pharaoh((i, j) for j, i in enumerate(order)) for _, order in SENTENCES])
    return ["analyze", "src", "=same", "<i>moved", "--links", "1", "2", "--output", "out"]


def test_the_command_tells_its_findings_and_writes_every_lines_scores(files, capsys, tmp_path):
    assert main(files) == 0
    output = " ".join(capsys.readouterr().out.split())
    assert "<i>moved reorders significantly more than =same" in output
    assert "how literal an order is, not how good" in output
    rows = read_table("out/sentences.tsv")
    assert [(row["line"], row["system"]) for row in rows[39:41]] == [
        ("40", "'=same"),
        ("1", "<i>moved"),
    ]
    assert {row["crossings"] for row in rows[:40]} == {"0.0"}
    page = (tmp_path / "out/report.html").read_text()
    assert "<i>" not in page
    assert page.count("</script>") == 3

    assert main([*files, "--json"]) == 0
    compared = wordorder.compare(["a"], ["a"], ["a"], resamples=1)
    assert {tuple(row) for row in json.loads(capsys.readouterr().out)} == {tuple(compared[0])}


def test_a_page_has_only_the_lines_that_it_has_room_for(tmp_path, monkeypatch):
    monkeypatch.setattr("wordorder.analysis.showcase.MAX_BYTES", 2e6)
    rng, lines = random.Random(1), ["<éééééé> " * 60] * 150
    links = [[pharaoh(enumerate(rng.sample(range(60), 60))) for _ in lines] for _ in range(10)]
    wordorder.analyse(["a " * 60] * 150, *[lines] * 10, links=links, output=tmp_path, resamples=1)
    assert 2e6 < (tmp_path / "report.html").stat().st_size < 2.5e6
    assert "has room only for" in (tmp_path / "report.html").read_text()
