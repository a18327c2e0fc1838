import pytest

from wordorder.report.tables import alignment, reordering


@pytest.mark.parametrize(
    ("il", "said", "unsaid"),
    [
        ({}, "tie for a place keep their true order", "holds nothing"),
        ({"ties": "shuffle"}, "stay beside their true neighbour. That gives away", "random"),
        ({"attach": "random"}, "flatters every score", "shuffled"),
        (
            {"ties": "spelling", "attach": "end"},
            "9% tie for a place, and 4% have no link",
            "flatters",
        ),
        ({"key": "random"}, "All the words of the input are shuffled", "flatters"),
    ],
)
def test_the_caution_follows_the_policy(whole, il, said, unsaid):
    note = reordering(whole(il=il)).footnote
    assert said in note
    assert unsaid not in note


def test_hidden_reordering_is_claimed_only_where_the_test_shows_it(results, study, summary):
    there, back = {"source": "en", "target": "de"}, {"source": "de", "target": "en"}
    rates = {"aer": 40, "precision": 70, "recall": 50}
    scores = [there | {"system": "mine", "metric": k, "value": v} for k, v in rates.items()]
    scores += [
        side | {"system": system, "metric": "ribes", "value": value}
        for side, values in [(there, [0.9, 0.7]), (back, [0.81, 0.8])]
        for system, value in zip(["mine", "human"], values, strict=True)
    ]
    tests = [there | {"metric": "ribes", "delta": 0.2, "low": 0.1}]
    tests += [back | {"metric": "ribes", "delta": 0}]
    corpus = vars(study().corpora["en-de"]) | {"gold": {"files": ["a", "b"], "links": "c"}}
    linked = study(corpora={"en-de": corpus}, probing=None)
    found = results(linked, alignment_scores=scores, alignment_tests=tests)
    _, rate, german, english = summary(found)["How good the word links are"]
    assert "mine has an AER of 40.0. People also drew 70% of its links, and it finds 50%" in rate
    assert (
        "German in English order has a RIBES of 0.900 under the aligner's links, and 0.700"
        in german
    )
    assert "hides" in german
    assert english.endswith("not significant.")
    cells = [[cell.text for cell in row.values()] for row in alignment(found).rows]
    assert cells == [
        ["mine", "40.0", "70.0", "50.0", "0.900", "0.810"],
        ["human", "0.700", "0.800"],
    ]
