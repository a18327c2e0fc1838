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


def test_an_order_of_another_length_is_refused(tmp_path):
    with pytest.raises(UserError, match="line for line"):
        permute(tmp_path, ["2-0"], ["0 1 2", "0"])
    assert not (tmp_path / "output").exists()
