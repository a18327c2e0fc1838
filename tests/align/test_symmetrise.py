from hypothesis import given
from hypothesis import strategies as st
from thot.common import WordAlignmentMatrix

from wordorder.align.directional import grow_diag_final_and
from wordorder.align.links import format_links, parse_links
from wordorder.util.files import read_lines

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
    sides = (map(parse_links, read_lines(f"{stem}.{way}.gz")) for way in ("forward", "reverse"))
    links = map(grow_diag_final_and, *sides)
    expected = list(read_lines(f"{stem}.grow-diag-final-and.gz"))
    assert list(map(format_links, links)) == expected
