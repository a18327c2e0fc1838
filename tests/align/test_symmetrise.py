import pytest
from hypothesis import given
from hypothesis import strategies as st
from thot.common import WordAlignmentMatrix

from wordorder.align.directional import grow_diag_final_and, symmetrise_files
from wordorder.align.links import format_links
from wordorder.errors import UserError
from wordorder.util.files import read_lines, write_lines

SIZE = 7
links = st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1)), max_size=20)


def test_links_grow_from_agreement_and_far_ones_need_two_new_words():
    forward, reverse = [(0, 0), (0, 1), (0, 5), (4, 4)], [(0, 0), (1, 2)]
    assert grow_diag_final_and(forward, reverse) == [(0, 0), (0, 1), (1, 2), (4, 4)]


@given(links, links)
def test_the_result_is_that_of_sil_thot(forward, reverse):
    matrices = WordAlignmentMatrix(SIZE, SIZE), WordAlignmentMatrix(SIZE, SIZE)
    for matrix, direction in zip(matrices, (forward, reverse), strict=True):
        for link in direction:
            matrix.set(*link)
    matrices[0].grow_diag_final_and(matrices[1])
    expected = [(i, j) for i in range(SIZE) for j in range(SIZE) if matrices[0][i, j]]
    assert grow_diag_final_and(forward, reverse) == expected


def test_every_line_equals_that_of_atools(moses):
    stem = moses / "align/train.en-kn"
    links = symmetrise_files(f"{stem}.forward.gz", f"{stem}.reverse.gz", workers=2)
    expected = list(read_lines(f"{stem}.grow-diag-final-and.gz"))
    assert list(map(format_links, links)) == expected


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("reverse", "message"), [(["", "0_0"], "reverse, line 2"), ([""], "reverse has 1 lines")]
)
def test_bad_files_are_named(tmp_path, reverse, message, workers):
    write_lines(tmp_path / "forward", ["", "0-0"])
    write_lines(tmp_path / "reverse", reverse)
    with pytest.raises(UserError, match=message):
        list(symmetrise_files(tmp_path / "forward", tmp_path / "reverse", workers))
