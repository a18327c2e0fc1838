import random
from pathlib import Path

import pytest

import wordorder
from wordorder.align.aligner import Aligner
from wordorder.cli.main import main
from wordorder.errors import UserError
from wordorder.util.files import read_lines, write_lines
from wordorder.util.parallel import chunked

GIVEN = {"languages": ["en", "de"], "keep": 0.3, "output": "out", "tokenized": True}


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    """Longer pairs are more often reordered. Some have only two links, and some are copies."""
    monkeypatch.chdir(tmp_path)
    rng, rows = random.Random(0), []
    for n in range(1000):
        order = list(range(length := rng.randint(4, 30)))
        for _ in range(rng.randint(0, length // 3)):
            order.insert(rng.randrange(length), order.pop())
        links = [(0, 0), (1, 1)] if n % 10 == 0 and length > 8 else zip(order, range(length))  # noqa: B905
        source, target = (f"{n}  " + f"{word} " * length for word in ("word", "Wort"))
        rows.append([source, target if n % 50 != 1 else source, [f"{i}-{j}" for i, j in links]])
    write_lines("src", (row[0] for row in rows))
    write_lines("tgt", (row[1] for row in rows))
    write_lines("links", (" ".join(row[2]) for row in rows))
    return rows


def kept():
    return [int(line.split()[0]) for line in read_lines("out.en")]


def test_it_keeps_monotonic_pairs_of_every_length_as_they_stood(corpus):
    found = wordorder.filter_pairs("src", "tgt", links="links", **GIVEN)
    before, after = found["before"], found["after"]
    assert after["pairs"] == len(kept()) == 300
    assert after["value"] < before["value"] / 2
    assert after["length"] == pytest.approx(before["length"], rel=0.05)
    assert kept() == sorted(kept())
    assert list(read_lines("out.de")) == [corpus[n][1] for n in kept()]
    assert all(len(corpus[n][2]) > 2 and n % 50 != 1 for n in kept())
    assert {path.name for path in Path().iterdir()} == {"src", "tgt", "links", "out.en", "out.de"}


@pytest.mark.parametrize(
    ("options", "rises"), [({"reverse": True}, True), ({"by": "frs"}, True), ({"by": "nm"}, False)]
)
def test_each_metric_is_ranked_in_its_own_direction(options, rises):
    found = wordorder.filter_pairs("src", "tgt", links="links", **GIVEN | options)
    assert (found["after"]["value"] > found["before"]["value"]) == rises


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": 30}, "such as 0.3"),
        ({"by": "crosings"}, "Did you mean 'crossings'"),
        ({"languages": ["en", "en"]}, "two codes"),
        ({"links": "short"}, "short has 1 lines but src has 1,000"),
        ({"output": "mine"}, "mine.de exists already"),
    ],
)
def test_a_refusal_leaves_nothing_behind(options, message):
    write_lines("short", ["0-0"])
    write_lines("mine.de", ["mine"])
    with pytest.raises(UserError, match=message):
        wordorder.filter_pairs("src", "tgt", **GIVEN | {"links": "links"} | options)
    assert len(list(Path().iterdir())) == 5
    assert Path("mine.de").read_text() == "mine\n"


def test_a_stopped_run_does_not_link_again_what_it_had_finished(monkeypatch, capsys):
    write_lines(
        "mine.py",
        [
            "LEARNS = False",
            "def align(pairs, settings, workers):",
            "    return ([(i, i) for i in range(len(a))] for a, _ in pairs)",
        ],
    )
    linked, usual = [], Aligner._link

    def link(self, rows, *more):
        if len(linked) == 2:
            linked.append(0)
            raise KeyboardInterrupt
        linked.append(len(rows) * len(rows[0][1:]))
        return usual(self, rows, *more)

    monkeypatch.setattr(Aligner, "_link", link)
    monkeypatch.setattr("wordorder.align.aligner.blocks", lambda rows, _: chunked(rows, 100))
    command = "filter src tgt --languages en de --keep 0.5 --output out --model ./mine.py"
    assert main(command.split()) == 130
    assert not Path("out.en").exists()
    assert main(command.split()) == 0
    assert sum(linked) == 1000
    assert "after 500 0.00" in " ".join(capsys.readouterr().out.split())
