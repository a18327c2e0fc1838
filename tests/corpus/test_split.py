import pytest

from wordorder.config.sections import Cleaning, Holdout, Language
from wordorder.corpus.split import split_corpus
from wordorder.errors import UserError
from wordorder.util.files import read_json, read_lines, write_lines

DISTINCT = [f"a{n} b\tx{n}" for n in range(100)]


@pytest.fixture
def split(tmp_path):
    """Split rows; return each split's rows, and the statistics."""

    def run(rows, external=(), dev=0, test=0, seed=1, codes=("en", "de"), **settings):
        write_lines(tmp_path / "rows", rows)
        paths = {name: tmp_path / f"external-{name}" for name in external}
        for name, path in paths.items():
            write_lines(path, external[name])
        outputs = {name: tmp_path / name for name in ("train", "dev", "test")}
        split_corpus(
            tmp_path / "rows",
            paths.get("dev"),
            paths.get("test"),
            list(outputs.values()),
            tmp_path / "stats",
            name="owls",
            holdout=Holdout(dev, test),
            cleaning=Cleaning(**settings),
            languages=[Language(code=code, repair=True) for code in codes],
            seed=seed,
        )
        splits = {name: list(read_lines(path)) for name, path in outputs.items()}
        return splits, read_json(tmp_path / "stats")

    return run


def test_every_row_is_accounted_for(split):
    faulty = ["\tx", "a\t", "\tx", "word " * 5999 + "word\tx", DISTINCT[0], "The owl sat .\ty"]
    splits, stats = split(DISTINCT + faulty, {"test": ["the owl sat\tz", "\t"]}, dev=5, test=10)
    assert sorted(splits["train"] + splits["dev"] + splits["test"]) == sorted(DISTINCT)
    assert stats == {
        "read": 106,
        "kept": 100,
        "dropped": {"empty": 3, "too_long": 1, "duplicate": 1, "overlap": 1},
        "overlap_kept": 0,
        "splits": {
            "train": {"sentences": 85, "tokens": [170, 85]},
            "dev": {"sentences": 5, "tokens": [10, 5]},
            "test": {"sentences": 10, "tokens": [20, 10]},
            "external-dev": {"sentences": 0, "tokens": [0, 0]},
            "external-test": {"sentences": 2, "tokens": [3, 1]},
        },
    }


def test_each_side_has_the_limit_of_its_tokeniser_and_a_large_loss_is_told(split, caplog):
    rows = [*DISTINCT, *(f"a {n}\t{'ก ' * 200}{n}" for n in range(30)), "a " * 81 + "\tก"]
    assert split(rows, codes=["en", "bo"])[1]["dropped"]["too_long"] == 1
    assert not caplog.records
    assert split(rows, codes=["en", "th"], max_tokens=80)[1]["dropped"]["too_long"] == 31
    (warning,) = caplog.messages
    assert "24% of 131 lines: 31 of over 80 tokens (raise `text.max_tokens`)" in warning


def test_with_cleaning_off_overlap_is_only_counted(split):
    rows = ["a\tx"] * 10 + ["B !\ty"] * 10
    splits, stats = split(
        rows, {"dev": ["a\tz", "b\tz"]}, 2, 3, deduplicate=False, remove_overlap=False
    )
    assert [len(part) for part in splits.values()] == [15, 2, 3]
    assert stats["dropped"] == {"empty": 0, "too_long": 0, "duplicate": 0, "overlap": 0}
    assert stats["overlap_kept"] == 15


@pytest.mark.parametrize("seed", range(3))
def test_no_held_out_sentence_occurs_twice(seed, split):
    rows = [f"a{n // 3}{' !' * (n % 2)}\tx{n // 2}" for n in range(300)]
    external = [f"A{n}\tz{n}" for n in range(30)]
    splits, stats = split(rows, {"dev": external}, dev=10, test=15, seed=seed)

    def sentences(part):
        return [side.lower().strip(" !") for row in part for side in row.split("\t")]

    held_out = sentences(splits["dev"] + splits["test"] + external)
    assert len(set(held_out)) == 2 * (10 + 15 + 30)
    assert set(held_out).isdisjoint(sentences(splits["train"]))
    assert stats["read"] == stats["kept"] + stats["dropped"]["overlap"]


def test_many_translations_do_not_favour_a_sentence(split):
    """Half of the sentences fill nine rows in ten, yet make up half of the hold-out."""
    rows = [f"many{n // 9}\tx{n}" for n in range(9000)] + [f"one{n}\ty{n}" for n in range(1000)]
    splits, _ = split(rows, test=400)
    assert sum(row.startswith("many") for row in splits["test"]) == pytest.approx(200, abs=35)


def test_the_seed_alone_chooses_the_test_set(split):
    first, _ = split(DISTINCT, dev=5, test=10)
    assert split(DISTINCT, dev=5, test=10)[0] == first
    assert split(DISTINCT, dev=20, test=10)[0]["test"] == first["test"]
    assert split(DISTINCT, dev=5, test=10, seed=2)[0]["test"] != first["test"]


def test_monolingual_text(split):
    _, stats = split(["a b", "", "c d", "e f", "a b"], {"test": []}, test=1, codes=["en"])
    assert stats["splits"]["train"] == {"sentences": 2, "tokens": [4]}


@pytest.mark.parametrize("remove_overlap", [True, False])
@pytest.mark.parametrize("rows", [[], ["\t"] * 200, DISTINCT[:50], DISTINCT])
def test_a_hold_out_too_large(rows, remove_overlap, split, tmp_path):
    with pytest.raises(
        UserError, match=f"'owls' .* hold-out of 100 lines .* has {len(rows)} lines"
    ):
        split(rows, dev=40, test=60, remove_overlap=remove_overlap)
    assert [path.name for path in tmp_path.iterdir()] == ["rows"]


def test_too_few_different_sentences(split):
    with pytest.raises(UserError, match="it has 100 lines, 1 after cleaning"):
        split([f"a\tx{n}" for n in range(100)], dev=1, test=1)
