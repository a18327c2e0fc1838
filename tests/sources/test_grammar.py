from collections import defaultdict

import pytest

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.sources.demo import generate, generate_aligned
from wordorder.text.normalise import normalise
from wordorder.text.tokenise import make_tokeniser


@pytest.fixture(scope="module")
def pairs():
    return list(generate_aligned(5000, seed=1))


def test_seeded_and_in_the_order_asked():
    forward = list(generate(20, 1, ["en", "kn"]))
    assert [pair[::-1] for pair in generate(20, 1, ["kan", "en-IN"])] == forward
    assert list(generate(20, 2, ["en", "kn"])) != forward


@pytest.mark.parametrize("languages", [["en", "de"], ["en", "en"], ["kn"]])
def test_other_languages_are_refused(languages):
    with pytest.raises(UserError, match="English and Kannada only"):
        generate(1, 1, languages)


def test_raw_text_tokenises_to_the_aligned_tokens(pairs):
    tokenisers = [make_tokeniser(Language(code=code, repair=True)) for code in ("en", "kn")]
    for raw, aligned in zip(generate(1000, 1, ["en", "kn"]), pairs[:1000], strict=True):
        for tokenise, line, tokens in zip(tokenisers, raw, aligned[:2], strict=True):
            assert tokenise(normalise(line)) == tokens


def test_varied_and_of_moderate_length(pairs):
    assert len({tuple(english) for english, _, _ in pairs}) > 4950
    assert {len(english) - 1 for english, _, _ in pairs} == set(range(4, 17))


def test_links_join_translations(pairs):
    translations = defaultdict(set)
    for english, kannada, links in pairs:
        assert links[-1] == (len(english) - 1, len(kannada) - 1)
        assert {j for _, j in links} == {j for j, word in enumerate(kannada) if word != "ಇರುವ"}
        for i, j in links:
            translations[english[i].lower()].add(kannada[j])
    assert translations.keys().isdisjoint(["the", "a", "an", "who"])
    assert translations["near"] == {"ಹತ್ತಿರ"}
    assert translations["girl"] == {"ಹುಡುಗಿ", "ಹುಡುಗಿಯನ್ನು", "ಹುಡುಗಿಗೆ", "ಹುಡುಗಿಯ"}
    assert translations["forest"] == {"ಕಾಡಿಗೆ", "ಕಾಡಿನ", "ಕಾಡಿನಲ್ಲಿ"}


def test_the_verb_comes_last_and_agrees_with_its_subject(pairs):
    verbs = {kannada[-2] for english, kannada, _ in pairs if english[0] == "She"}
    assert len(verbs) > 20
    assert all(verb.endswith(("ಳು", "ತ್ತಾಳೆ", "ಲಿಲ್ಲ")) for verb in verbs)


def test_english_order_does_not_settle_kannada_order(pairs):
    slots = {
        kannada.index("ನಿನ್ನೆ")
        for english, kannada, _ in pairs
        if english[-2] == "yesterday" and len(kannada) == 5
    }
    assert slots == {0, 1, 2}
