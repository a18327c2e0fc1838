from collections import Counter

import pytest

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.probe.moves import move_one_word, read_instances, sample_split, undo
from wordorder.text import bpe
from wordorder.util.files import read_json, read_lines, write_lines

USABLE = ["the owl sat .", "a red fox runs home .", "wren sees otter now"]
TEXT = [USABLE[0], "", "go .", "no no no .", *USABLE[1:], "a b " * 20]


def sample(folder, count, codes=None, seed="1", text=TEXT):
    write_lines(folder / "text", text)
    files = {name: folder / name for name in ("x", "y", "stats")}
    sample_split(
        folder / "text",
        codes,
        **files,
        count=count,
        language=Language(code="en"),
        max_tokens=30,
        seed=seed,
    )
    return list(read_instances(files["x"], files["y"])), read_json(files["stats"])


@pytest.mark.parametrize("count", [2, 3, 100])
def test_instances_are_spread_evenly_and_every_skipped_line_is_counted(tmp_path, count):
    instances, stats = sample(tmp_path, count)
    uses = Counter(" ".join(undo(*instance)) for instance in instances)
    assert uses.total() == count
    assert set(uses) <= set(USABLE)
    assert {uses[line] for line in USABLE} <= {count // 3, -(-count // 3)}
    dropped = {"no_move": 3, "too_long": 1}
    assert stats == {"read": 7, "dropped": dropped, "kept": 3, "instances": count}


def test_the_seed_decides(tmp_path):
    assert sample(tmp_path, 30) == sample(tmp_path, 30) != sample(tmp_path, 30, seed="2")


def test_with_codes_pieces_are_moved(tmp_path):
    write_lines(tmp_path / "codes", ["#version: 0.2", "t h", "th e</w>"])
    instances, _ = sample(tmp_path, 20, tmp_path / "codes", text=USABLE)
    assert any(bpe.continues(tokens[move.insert]) for tokens, move in instances)
    assert {" ".join(bpe.decode(undo(*instance))) for instance in instances} == set(USABLE)


def test_a_text_with_no_move_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(UserError, match=r"No line of .*text allows a move"):
        sample(tmp_path, 5, text=["go ."])
    assert not (tmp_path / "x").exists()


def test_moving_one_word_keeps_every_line(tmp_path):
    write_lines(tmp_path / "text", TEXT)
    move_one_word(tmp_path / "text", tmp_path / "moved", 1)
    pairs = list(zip(TEXT, read_lines(tmp_path / "moved"), strict=True))
    assert all(sorted(old.split()) == sorted(new.split()) for old, new in pairs)
    assert [old for old, new in pairs if old == new] == ["", "go .", "no no no ."]
