import pytest

from wordorder.errors import UserError
from wordorder.translation.examples import permute_links
from wordorder.util.files import read_lines, write_lines


def permute(folder, links, order, flip=False):
    write_lines(folder / "links", links)
    write_lines(folder / "order", order)
    permute_links(folder / "links", folder / "order", folder / "output", flip=flip)
    return list(read_lines(folder / "output"))


def test_links_follow_their_words(tmp_path):
    assert permute(tmp_path, ["0-1 1-3 2-0", ""], ["2 0 1", ""]) == ["0-0 1-1 2-3", ""]
    assert permute(tmp_path, ["1-0 3-1 0-2"], ["2 0 1"], flip=True) == ["0-0 1-1 2-3"]


@pytest.mark.parametrize(
    ("order", "message"),
    [
        (["0 0 1"], "line 1: expected each position"),
        (["1 2 3"], "line 1: expected each position"),
        (["a b c"], "line 1: expected each position"),
        (["1 0"], "line 1: a link lies outside the 2 words"),
        (["0 1 2", "0"], "line for line"),
    ],
)
def test_an_order_that_does_not_fit_is_refused(tmp_path, order, message):
    with pytest.raises(UserError, match=message):
        permute(tmp_path, ["2-0"], order)
    assert not (tmp_path / "output").exists()
