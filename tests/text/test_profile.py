import pytest

from wordorder.sources.archives import read_text
from wordorder.text.profile import Profile


@pytest.mark.parametrize("own", ["en", "de"])
def test_another_language_of_the_same_script_is_noticed_and_the_right_one_never(shared, own):
    def sentences(name, code):
        return [
            line.split() for line in read_text(shared / "corpora" / "en-de" / f"{name}.{code}.xz")
        ]

    profile = Profile.learn(sentences("news-train", own))
    for code in "en", "de":
        text = sentences("newstest2013", code)
        fits = [profile.fits(text[start : start + 10]) for start in range(0, 3000, 10)]
        assert all(fits) if code == own else sum(fits) < 0.3 * len(fits)


def test_another_script_is_noticed_in_one_word():
    profile = Profile.learn([["the", "owl", "sees", "."]])
    assert not profile.fits([["ಮನೆ", "."]])
    assert profile.fits([["Sloth"], [], ["1", "."]])
