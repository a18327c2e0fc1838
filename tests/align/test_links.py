import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordorder.align.links import check_aligned, format_links, parse_links, read_aligned
from wordorder.errors import UserError
from wordorder.util.files import write_lines


@pytest.fixture
def read(tmp_path):
    def read(links, flip=False):
        paths = [tmp_path / name for name in ("source", "target", "my.links")]
        for path, lines in zip(paths, (["a", "a b c"], ["x", "x y"], links), strict=True):
            write_lines(path, lines)
        return list(read_aligned(*paths, flip))

    return read


@given(st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 9999))))
def test_links_round_trip(links):
    assert parse_links(format_links(links)) == links


def test_any_white_space_separates_links():
    assert parse_links(" 0-2\t1-3\u00a0 10-0\r") == [(0, 2), (1, 3), (10, 0)]


def test_pairs_come_with_their_links(read):
    assert read(["", "2-0 0-1"]) == [
        (["a"], ["x"], []),
        (["a", "b", "c"], ["x", "y"], [(2, 0), (0, 1)]),
    ]


def test_flipped_links_come_out_source_first(read):
    assert read(["", "0-2 1-0"], flip=True) == read(["", "2-0 0-1"])


@pytest.mark.parametrize("field", ["1", "1-", "-1-0", "0-1-1", "0:1", "a-b", "1x0", "೧-೦", "1_0-0"])
def test_a_malformed_link_names_its_place(read, field):
    with pytest.raises(UserError, match=r"my\.links, line 2: '.*' is not a link"):
        read(["0-0", f"0-0 {field}"])


@pytest.mark.parametrize(("link", "flip"), [("3-0", False), ("0-2", False), ("2-0", True)])
def test_a_link_out_of_range_is_quoted_as_written(read, link, flip):
    with pytest.raises(UserError, match=rf"my\.links, line 2: the link {link} lies outside"):
        read(["0-0", link], flip)


def test_too_few_lines_of_links_give_both_counts(read):
    with pytest.raises(UserError, match=r"my\.links has 1 lines but .* has 2"):
        read(["0-0"])


def test_streams_get_the_same_checks():
    rows = check_aligned([(["a"], ["x", "y"], "0-1"), (["a"], [], "0-0")], "standard input")
    assert next(rows) == (["a"], ["x", "y"], [(0, 1)])
    with pytest.raises(UserError, match="standard input, line 2"):
        next(rows)
