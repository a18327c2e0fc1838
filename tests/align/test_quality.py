import pytest

import wordorder
from wordorder.align.quality import write_quality
from wordorder.align.reading import import_gold
from wordorder.config.sections import Gold, Policy
from wordorder.errors import UserError
from wordorder.util.files import read_lines, read_table, write_lines


@pytest.mark.parametrize(
    ("name", "published"),
    [("fastalign.grow-diagonal", 10.5), ("giza.grow-diagonal-final", 6.2), ("awesome-align", 4.1)],
)
def test_the_published_error_rates(shared, caplog, name, published):
    folder = shared / "reference" / "gold" / "en-fr"
    scores = wordorder.aer(read_lines(folder / "links"), read_lines(folder / f"{name}.hyp"))
    assert round(scores["aer"], 1) == published
    assert not caplog.text


def test_possible_links_count_for_precision_alone():
    scores = wordorder.aer(["0-0 1-1 2p2 3?3", ""], ["0-0 0-0 2-2 3-3", [(0, 1)]])
    assert scores == pytest.approx({"aer": 100 * (1 - 4 / 6), "precision": 75, "recall": 50})
    assert wordorder.aer(["0-0"], [""]) == {"aer": 100, "precision": 0, "recall": 0}


@pytest.mark.parametrize(
    ("gold", "hint"), [("1-2 2-3 3-1", "counted from 1"), ("1-0 2-1 0-2", "swapped")]
)
def test_links_that_are_read_the_wrong_way_get_a_warning(caplog, gold, hint):
    assert wordorder.aer([gold], ["0-1 1-2 2-0"])["aer"] > 60
    assert hint in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["0-0", "1:1"], ["", ""]), "gold, line 2: '1:1' is not a link"),
        ((["0-0"], ["0:0"]), "links, line 1: '0:0' is not a link"),
        ((["0-0", "0-0"], ["0-0"]), "links has 1 lines but gold has 2"),
        ((["0-1"], ["0-0"], True), "not one-based"),
        ((["0p0"], ["0-0"]), "no sure link"),
        (("0-0", ["0-0"]), "0-0 does not exist"),
        ((["0-0"], [(0, 0)]), "an item for each sentence"),
    ],
)
def test_what_cannot_be_scored_is_refused(arguments, message):
    with pytest.raises(UserError, match=message):
        wordorder.aer(*arguments)


def test_gold_keeps_its_tokens_and_is_checked_against_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("a", ["\ufeff10\u00a0000  owls\r", "", "b", ""])
    write_lines("b", ["x \u3000 y", "", "z"])
    write_lines("links", ["1-1 2?3 1p1", "", "1-1", "", ""])
    import_gold(Gold(["a", "b"], "links", one_based=True), "rows", "human")
    assert list(read_lines("rows")) == ["10␣000 owls\tx ␣ y", "\t", "b\tz"]
    assert list(read_lines("human")) == ["0-0 1p2", "", "0-0"]
    with pytest.raises(UserError, match=r"links, line 1: the link 2-3 .* 2 and 3 .*one_based"):
        import_gold(Gold(["a", "b"], "links"), "rows", "human")


def test_a_diagonal_aligner_hides_the_reordering_of_both_sides(tmp_path):
    texts = {"s": "a b c", "t": "x y z w", "human": "0-3 1-2 2-1 2-0 0p0", "found": "0-0 1-1 2-2"}
    for name, line in texts.items():
        write_lines(tmp_path / name, [line] * 3 + [""])
    label = {"corpus": "c", "source": "s", "target": "t", "system": "ours"}
    files, policy = [tmp_path / name for name in texts], Policy("random", "random", "shuffle")
    write_quality(files, [label], policy.for_measuring(), 20, tmp_path / "a", tmp_path / "b")
    scores, tests = read_table(tmp_path / "a"), read_table(tmp_path / "b")
    ribes = {
        (r["target"], r["system"]): float(r["value"]) for r in scores if r["metric"] == "ribes"
    }
    assert ribes == {("t", "ours"): 1, ("t", "human"): 0.1667, ("s", "ours"): 1, ("s", "human"): 0}
    assert [(row["target"], float(row["delta"])) for row in tests] == [("t", 0.8333), ("s", 1)]
    assert (scores[0]["metric"], scores[0]["value"], scores[0]["n"]) == ("aer", "85.71", "4")
