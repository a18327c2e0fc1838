"""A model folder is data. Its code runs only for a user who has said so."""

import shutil

import pytest

import wordorder
from runs import RELEASED
from wordorder.cli.main import main
from wordorder.components import ENCODERS, trusting
from wordorder.errors import UserError
from wordorder.util.files import read_json, write_json, write_lines

CODE = ["open('ran', 'w')", "from wordorder.nn.encoders.rnn import Sublayer"]


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(RELEASED / "models/reordering/en-kn/en/pointer/seed1", tmp_path / "m")


def edit(model, **changes):
    description = read_json(model / "model.json")
    description["architecture"]["encoder"] = changes.pop("encoder", "rnn")
    write_json(model / "model.json", description | changes)


@pytest.mark.parametrize(
    ("file", "changes"),
    [
        ("components/encoders/rnn.py", {}),
        ("components/encoders/rnn/__init__.py", {}),
        ("components/reorderers/pointer.py", {}),
        ("text/extra.py", {"encoder": "m/text/extra.py"}),
        ("text/extra.py", {"kind": "m/text/extra.py"}),
    ],
)
def test_no_route_runs_code_unasked(model, tmp_path, capsys, file, changes):
    write_lines(model / file, CODE)
    edit(model, **changes)
    assert main(["reorder", "m"]) == 1
    error = capsys.readouterr().err
    assert file.removesuffix("/__init__.py") in error
    assert "--trust-code" in error
    with pytest.raises(UserError, match="trust_code=True"):
        wordorder.load("m")
    assert not (tmp_path / "ran").exists()


def test_trust_runs_the_folders_code_and_a_study_runs_only_its_own(model, tmp_path):
    write_lines(model / "components/encoders/mine.py", CODE)
    write_lines("mine.py", CODE[1:])
    with trusting({"encoder mine": "./mine.py"}):
        ENCODERS.find_stored(model, "mine").get("Sublayer")
    with trusting({"encoder other": "./other.py"}), pytest.raises(UserError, match="trust-code"):
        ENCODERS.find_stored(model, "mine")
    assert not (tmp_path / "ran").exists()
    with trusting(True):
        ENCODERS.find_stored(model, "mine").get("Sublayer")
    assert (tmp_path / "ran").exists()


def test_a_folder_of_code_is_no_aligner_unless_it_is_trusted(tmp_path):
    write_lines(tmp_path / "m/a.py", ["def align(pairs, *_): return ([(0, 0)] for _ in pairs)"])
    with pytest.raises(UserError, match=r"a\.py.*--trust-code"):
        wordorder.align_lines(["a"], ["b"], tmp_path / "m")
    assert wordorder.align_lines(["a"], ["b"], tmp_path / "m", trust_code=True) == [[(0, 0)]]
