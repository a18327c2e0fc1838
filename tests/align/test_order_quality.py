import pytest

from wordorder.align.il import source_ranks
from wordorder.align.quality import write_order_quality
from wordorder.config.sections import Policy
from wordorder.metrics.labels import LABEL, OrderedSet
from wordorder.util.files import read_table, write_lines


def test_ranks_keep_ties_and_give_an_unlinked_word_none():
    links = [(4, 0), (0, 2), (8, 2), (1, 3)]
    assert source_ranks(4, links, Policy()) == [1, None, 1, 0]
    assert source_ranks(4, links, Policy("first")) == [2, None, 0, 1]


@pytest.mark.parametrize(("flip", "links"), [(True, "0-2 1-0 2-1 1p5"), (False, "2-0 0-1 1-2 5p1")])
def test_orders_are_scored_against_sure_links_and_the_unchanged_source(tmp_path, flip, links):
    text, linked, order, scores, tests = (str(tmp_path / name) for name in "abcde")
    write_lines(text, ["a b c", ""])
    write_lines(linked, [links, ""])
    write_lines(order, ["1 2 0", ""])
    labels = [dict.fromkeys(LABEL) | {"system": name} for name in ("unchanged", "mine")]
    sets = [OrderedSet(text, linked, flip, labels, [None, order])]
    write_order_quality(sets, Policy(), 10, scores=scores, tests=tests)
    assert [(row["system"], row["metric"], row["value"]) for row in read_table(scores)] == [
        ("unchanged", "tau", "33.33"),
        ("unchanged", "frs", "50.0"),
        ("mine", "tau", "100.0"),
        ("mine", "frs", "100.0"),
    ]
    assert [(row["baseline"], row["delta"]) for row in read_table(tests)] == [
        ("unchanged", "66.67"),
        ("unchanged", "50.0"),
    ]
