from wordorder.report.render import direction
from wordorder.report.showcase import matches


def test_equal_words_are_joined_in_their_order():
    assert matches(list("abxa"), list("aab")) == [(0, 0), (1, 2), (3, 1)]


def test_a_sentence_is_drawn_the_way_that_most_of_it_is_read():
    sentences = ["PNG صورة جديدة .", "בית גדול", "the word كتاب", "ಮನೆ ಇದೆ", "1 2 3"]
    assert [direction(text.split()) for text in sentences] == ["rtl", "rtl", "ltr", "ltr", "ltr"]
