from hypothesis import given
from hypothesis import strategies as st

from wordorder.text.normalise import escape, unescape

PIECES = ["|||", "<s>", "NULL", "&#78;ULL", "[x]", "&", "amp;", "&lt;", "ಮನೆ", " "]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_escaping_hides_what_is_reserved_and_can_be_undone(text):
    hidden = escape(text)
    assert unescape(hidden) == text
    assert not set(hidden) & set("|<>[]")
    assert "NULL" not in hidden.split()
    assert hidden.split() == [escape(token) for token in text.split()]
