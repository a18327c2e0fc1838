import itertools
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from wordorder.translation.phrase.table import extraction, phrase_table
from wordorder.translation.phrase.table.moses_tables import write_moses_tables
from wordorder.translation.phrase.table.phrase_index import PhraseTable
from wordorder.util.files import read_lines, read_table


def read(path):
    rows = [line.split(" ||| ") for line in read_lines(path)]
    table = {(row[0], row[1]): row[2:] for row in rows}
    assert len(table) == len(rows)
    return table


def tables(files, text):
    """Return the phrase table and the reordering table for a text."""
    paths = {name: files.table.with_name(name) for name in ("phrase_table", "reordering_table")}
    write_moses_tables(files.table, [text], **paths)
    return [read(path) for path in paths.values()]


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


def test_entries_equal_those_of_moses(reference):
    for name, ours in zip(("phrase", "reordering"), tables(reference, reference.test), strict=True):
        theirs = read(reference.expected / f"{name}-table.test.gz")
        assert ours.keys() == theirs.keys()
        assert [ours[pair][1:] for pair in theirs] == [fields[1:] for fields in theirs.values()]
        scores = [[numbers(table[pair][0]) for pair in theirs] for table in (ours, theirs)]
        np.testing.assert_allclose(*scores, rtol=1e-4)


def test_the_whole_table_is_as_large_as_that_of_moses(reference, moses):
    sizes = {row["direction"]: row for row in read_table(moses / "smt/table-sizes.tsv")}
    keys, theirs = PhraseTable(reference.table).keys, sizes[reference.direction]
    assert len(keys) == int(theirs["entries"])
    assert len(np.unique(keys)) == int(theirs["source_phrases"])


@pytest.mark.parametrize("max_length", [1, 3, 7])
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

    files = train(pairs, max_length=max_length, max_translations=None)
    phrases, reordering = tables(files, files.source)
    assert phrases.keys() == turns.keys()
    for (f, e), counts in turns.items():
        total = counts[0].sum()
        assert numbers(phrases[f, e][2]) == [target_counts[e], source_counts[f], total]
        expected = (counts.ravel() + 0.5) / (total + 1.5)
        assert numbers(reordering[f, e][0]) == pytest.approx(expected, rel=1e-5)


def test_leaving_entries_out_changes_none_of_the_others(train):
    pairs = random_pairs(100)
    files = train(pairs, max_translations=None)
    whole = tables(files, files.source)[0]
    files = train(pairs, [(["a", "b", "?", "a"], [])], max_translations=3)
    part = tables(files, files.dev)[0]
    assert Counter(source for source, _ in part) == {"a": 3, "b": 3, "a b": 3}
    assert all(whole[pair] == fields for pair, fields in part.items())
    merit = {pair: np.prod(numbers(row[0])) for pair, row in whole.items() if pair[0] == "a"}
    assert merit.keys() & part.keys() == set(sorted(merit, key=merit.get)[-3:])


def test_shards_bins_and_workers_change_no_byte(train, monkeypatch):
    def contents(files):
        return {path.name: path.read_bytes() for path in files.table.iterdir()}

    pairs = random_pairs(100)
    one = train(pairs, max_translations=5)
    monkeypatch.setattr(extraction, "SHARD_WORDS", 30)
    monkeypatch.setattr(phrase_table, "BIN_WORDS", 20)
    assert contents(train(pairs, max_translations=5, workers=2)) == contents(one)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_length": 9}, "less than or equal to 7"),
        ({"max_translations": 0}, "greater than or equal to 1"),
    ],
)
def test_impossible_settings_are_refused(train, options, message):
    with pytest.raises(ValueError, match=message):
        train(random_pairs(5), [], **options)
