import itertools
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from wordorder.errors import UserError
from wordorder.smt import bitext
from wordorder.smt.phrase_table import write_tables
from wordorder.util.files import read_lines, read_tokens


def read(path):
    rows = [line.split(" ||| ") for line in read_lines(path)]
    table = {(row[0], row[1]): row[2:] for row in rows}
    assert len(table) == len(rows)
    return table


def numbers(text):
    return [float(field) for field in text.split()]


def spans(words, longest):
    pairs = itertools.combinations(range(len(words) + 1), 2)
    return [range(start, end) for start, end in pairs if end - start <= longest]


def random_pairs(count):
    draw, pairs = random.Random(1), []
    for _ in range(count):
        source, target = (draw.choices(side, k=draw.randint(0, 9)) for side in ("abc", "xyz"))
        cells = itertools.product(range(len(source)), range(len(target)))
        pairs.append((source, target, [cell for cell in cells if draw.random() < 0.12]))
    return pairs


@pytest.mark.parametrize("name", ["phrase", "reordering"])
def test_entries_equal_those_of_moses(reference, name):
    lines = list(read_tokens(reference.test))
    wanted = {" ".join(line[span.start : span.stop]) for line in lines for span in spans(line, 7)}
    table = read(reference.phrases if name == "phrase" else reference.reordering)
    ours = {pair: fields for pair, fields in table.items() if pair[0] in wanted}
    theirs = read(reference.expected / f"{name}-table.test.gz")
    assert ours.keys() == theirs.keys()
    assert [ours[pair][1:] for pair in theirs] == [fields[1:] for fields in theirs.values()]
    scores = [[numbers(table[pair][0]) for pair in theirs] for table in (ours, theirs)]
    np.testing.assert_allclose(*scores, rtol=1e-4)


@pytest.mark.parametrize("max_length", [1, 3, 8])
def test_counts_and_orientations_follow_their_definitions(train, max_length):
    pairs = random_pairs(60)
    turns = defaultdict(lambda: np.zeros((2, 3)))
    source_counts, target_counts = Counter(), Counter()
    for source, target, links in pairs:
        linked = {*links, (-1, -1), (len(source), len(target))}
        for f, e in itertools.product(spans(source, max_length), spans(target, max_length)):
            if any(i in f for i, _ in links) and all((i in f) == (j in e) for i, j in links):
                pair = " ".join(source[i] for i in f), " ".join(target[j] for j in e)
                source_counts[pair[0]] += 1
                target_counts[pair[1]] += 1
                corners = [(f[0] - 1, f.stop, e[0] - 1), (f.stop, f[0] - 1, e.stop)]
                for side, (straight, crossed, j) in enumerate(corners):
                    seen = (straight, j) in linked, (crossed, j) in linked
                    turns[pair][side, {(True, False): 0, (False, True): 1}.get(seen, 2)] += 1

    files = train(pairs, pairs, max_length=max_length, max_translations=None)
    phrases, reordering = read(files.phrases), read(files.reordering)
    assert phrases.keys() == turns.keys()
    for (f, e), counts in turns.items():
        total = counts[0].sum()
        assert numbers(phrases[f, e][2]) == [target_counts[e], source_counts[f], total]
        expected = (counts.ravel() + 0.5) / (total + 1.5)
        assert numbers(reordering[f, e][0]) == pytest.approx(expected, rel=1e-5)


def test_leaving_entries_out_changes_none_of_the_others(train):
    pairs = random_pairs(100)
    whole = read(train(pairs, pairs, max_translations=None).phrases)
    part = read(train(pairs, [(["a", "b"], [])], max_translations=3).phrases)
    assert Counter(source for source, _ in part) == {"a": 3, "b": 3, "a b": 3}
    assert all(whole[pair] == fields for pair, fields in part.items())
    merit = {pair: np.prod(numbers(row[0])) for pair, row in whole.items() if pair[0] == "a"}
    assert merit.keys() & part.keys() == set(sorted(merit, key=merit.get)[-3:])


def test_shards_and_workers_change_nothing(train, monkeypatch):
    pairs = random_pairs(100)
    one = train(pairs, pairs, max_translations=5)
    monkeypatch.setattr(bitext, "SHARD_WORDS", 30)
    many = train(pairs, pairs, max_translations=5, workers=2)
    assert read(one.phrases) == read(many.phrases)
    assert read(one.reordering) == read(many.reordering)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"max_length": 9}, "from 1 to 8"), ({"max_translations": 0}, "at least 1")],
)
def test_impossible_settings_are_refused(train, options, message):
    with pytest.raises(UserError, match=message):
        train(random_pairs(5), [], **options)


def test_lexical_tables_of_another_corpus_are_refused(train, toy, tmp_path):
    other = train(random_pairs(5), [])
    with pytest.raises(UserError, match="same text and links"):
        write_tables(
            toy.source,
            toy.target,
            toy.links,
            source_given_target=other.backward,
            target_given_source=other.forward,
            needed=[toy.dev],
            phrase_table=tmp_path / "phrases",
            reordering_table=tmp_path / "reordering",
        )
    assert not list(tmp_path.iterdir())
