import unicodedata

import pytest

from wordorder.corpus.clean import OverlapFilter, comparison_key, drop_reason


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The owl sat.", "the owl sat"),
        ("isn 't", "Isn’t"),
        ("Straße", "STRASSE"),
        ("“ಮನೆ” ಇದೆ।", "ಮನೆ ಇದೆ"),
        ("ಬಸ್\u200cನಲ್ಲಿ", "ಬಸ್ನಲ್ಲಿ"),
        ("ಕೋತಿ", unicodedata.normalize("NFD", "ಕೋತಿ")),
        ("私 は 。", "私は"),
    ],
)
def test_the_same_sentence(one, other):
    assert comparison_key(one) == comparison_key(other)


@pytest.mark.parametrize(
    ("one", "other"), [("ಕಾಲು", "ಕಲಿ"), ("page 1", "page 2"), ("a b", "b a"), ("?", "...")]
)
def test_different_sentences(one, other):
    assert comparison_key(one) != comparison_key(other)


@pytest.mark.parametrize(
    ("row", "fault"), [(["a b", "x"], None), (["a b c", ""], "empty"), (["a", "x y z"], "too_long")]
)
def test_length_fault(row, fault):
    assert drop_reason(row, [2, 2]) == fault


def test_overlap_on_any_side_is_dropped_and_counted():
    rows = [("The owl sat .", "x"), ("y", "ಕಾಲು !"), ("z", "ಕಲಿ"), ("the owl sat",)]
    keep = OverlapFilter(["the owl sat", "ಕಾಲು"], remove=True)
    assert list(filter(keep, rows)) == [("z", "ಕಲಿ")]
    dropped = {"empty": 2, "overlap": 3}
    assert keep.counts(empty=2) == {"read": 6, "kept": 1, "dropped": dropped, "overlap_kept": 0}
