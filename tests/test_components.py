import re
import shutil
import subprocess
import sys

import pytest
import torch

import wordorder
from toys import fit_job, shape, toy_sentences, toy_subwords, write_documented_components
from wordorder.components import ENCODERS, REORDERERS, component_tracebacks
from wordorder.config.training_key import training_code
from wordorder.errors import UserError
from wordorder.nn.layers import Encoder
from wordorder.reorder.examples import write_reordering_examples
from wordorder.reorder.training import train_reorderer
from wordorder.util.files import write_lines, write_tokens


@pytest.fixture
def folder(tmp_path):
    write_documented_components(tmp_path)
    return tmp_path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def train(folder, reorderer, encoder="san"):
    subwords, data = toy_subwords(folder), folder / "examples"
    texts, orders = zip(*toy_sentences(300, seed=1), strict=True)
    write_tokens(folder / "train", texts)
    write_tokens(folder / "order", (map(str, order) for order in orders))
    component = REORDERERS.find(str(reorderer))
    write_reordering_examples(
        folder / "train", folder / "order", subwords, data, reorderer=component, to_il=False
    )
    job = fit_job(data, data, folder / "model", steps=80, batch_size=300, learning_rate=0.01)
    train_reorderer(component, shape(width=32, encoder=str(encoder)), subwords, job)
    return folder / "model"


@pytest.mark.parametrize(("reorderer", "encoder"), [("sorter.py", None), (None, "conv.py")])
def test_a_users_component_learns_and_its_model_stands_alone(folder, reorderer, encoder):
    model = train(
        folder,
        folder / reorderer if reorderer else "pointer",
        folder / encoder if encoder else "san",
    )
    moved = shutil.move(model, folder / "else where")
    (folder / (reorderer or encoder)).unlink()
    assert wordorder.load(moved, trust_code=True).reorder(["owl old fox sees"]) == [
        "old owl sees fox"
    ]


def test_a_model_keeps_the_files_that_its_component_imports(folder):
    write_lines(folder / "outer.py", ["from .conv import Sublayer"])
    ENCODERS.find(str(folder / "outer.py")).store(folder / "model")
    (folder / "conv.py").unlink()
    assert (
        ENCODERS.stored_copy(folder / "model", "outer")
        .get("Sublayer")(shape(options={"window": 3}))
        .conv.padding
    )


def test_a_search_that_gives_no_permutation_is_named(folder):
    edit(folder / "sorter.py", "argsort()", "argsort()[1:]")
    with pytest.raises(UserError, match=r"sorter\.py, line 29: `search` must return"):
        wordorder.reorder_lines(train(folder, folder / "sorter.py"), ["a b c"], trust_code=True)


def test_learned_positions_are_weights_and_any_length_is_read(folder):
    edit(folder / "conv.py", '= "sinusoid"', '= "learned"')
    encoder = Encoder(shape(encoder=str(folder / "conv.py")))
    states = encoder(torch.zeros(1, 2000, 16), torch.ones(1, 2000, dtype=torch.bool))
    assert "positions.table" in encoder.state_dict()
    assert not torch.allclose(states[0, 100], states[0, 200])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "class Sublayer(nn.Module):",
            "class Sublayer(nn.Module)",
            r"conv\.py, line 8: this is not Python",
        ),
        ("from torch import nn", "import trch", r"conv\.py, line 2: ModuleNotFoundError"),
        ("shape.width, shape.opt", "shape.depth, shape.opt", r"conv\.py, line 11: AttributeError"),
        ("(states * mask[..., None]).mT", "states", r"conv\.py, line 15: RuntimeError"),
        (
            'padding="same"',
            "padding=0",
            r"conv\.py, line 8: `Sublayer` was given states of shape \[1, 9, 16\]",
        ),
        ('= "sinusoid"', '= "rotary"', r"conv\.py sets POSITIONS to 'rotary'"),
    ],
)
def test_a_fault_in_a_component_is_named_with_its_place(folder, old, new, message):
    edit(folder / "conv.py", old, new)
    with pytest.raises(UserError, match=message), component_tracebacks():
        Encoder(shape(encoder=str(folder / "conv.py")))(torch.zeros(1, 9, 16), torch.ones(1, 9) > 0)


def test_a_users_file_may_not_take_a_built_in_name_but_a_stored_one_keeps_it(folder):
    with pytest.raises(UserError, match="would be the encoder 'san'"):
        ENCODERS.find(str(shutil.copy(folder / "conv.py", folder / "san.py")))
    write_lines(folder / "components/encoders/san.py", [(folder / "conv.py").read_text()])
    stored = ENCODERS.stored_copy(folder, "san").reference
    assert Encoder(shape(encoder=stored)).layers[0].sequence.conv.kernel_size == (5,)


def test_a_training_follows_its_components_network_and_what_that_imports(tmp_path):
    mine = tmp_path / "mine"
    write_lines(mine / "network.py", ["from .layers import WIDTH", "def Network(): return WIDTH"])
    write_lines(mine / "layers.py", ["WIDTH = 1"])
    write_lines(mine / "rest.py", ["example = search = 1"])

    def code():
        return training_code([REORDERERS.find(str(mine))])

    first = code()
    assert REORDERERS.find(str(mine)).get("Network")() == 1
    edit(mine / "rest.py", "1", "2")
    edit(mine / "layers.py", "1", "1  # Why.")
    assert code() == first
    edit(mine / "layers.py", "1", "2")
    assert code() != first


def test_a_built_in_encoder_follows_the_one_that_it_builds_on():
    assert ENCODERS.find("san").path in ENCODERS.find("disan-nopos").files("Sublayer")


@pytest.fixture
def mine(folder):
    """The documented encoder as a package, with a subpackage and an `__init__.py` that matters."""
    code = (folder / "conv.py").read_text().replace('padding="same"', "padding=log.PADDING")
    write_lines(folder / "mine/layer.py", ["from .parts import log", code, "log.scale(1)"])
    write_lines(folder / "mine/__init__.py", ["from .parts import log", "log.PADDING = 2"])
    parts = ["class log:", "    scale = abs"]
    write_lines(folder / "mine/parts/__init__.py", parts)
    return folder / "mine"


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("parts/__init__.py", "abs", "int"),
        ("layer.py", "log.scale(1)", "log.scale(2)"),
        ("__init__.py", "2", "1"),
    ],
)
def test_a_users_component_counts_whole(mine, file, old, new):
    before = training_code([ENCODERS.find(str(mine))])
    edit(mine / file, old, new)
    assert training_code([ENCODERS.find(str(mine))]) != before


def test_a_users_package_is_imported_as_python_would_and_copied_whole(folder, mine):
    model = train(folder, "pointer", mine)
    shutil.rmtree(mine)
    assert wordorder.load(model, trust_code=True).reorder(["owl old fox sees"]) == [
        "old owl sees fox"
    ]


def test_one_loss_for_the_batch_is_refused_with_the_users_file_and_line(folder):
    edit(folder / "sorter.py", ".sum(1)", ".sum()")
    with pytest.raises(UserError, match=r"sorter\.py, line 11: `Network` .* for each row"):
        train(folder, folder / "sorter.py")


def test_a_fault_in_a_search_names_the_file_and_line(folder):
    edit(folder / "sorter.py", "network.move.weight", "network.moev.weight")
    model = train(folder, folder / "sorter.py")
    place = re.escape(f"{model}/components/reorderers/sorter.py, line 30: AttributeError")
    with pytest.raises(UserError, match=f"^{place}"), component_tracebacks():
        wordorder.load(model, trust_code=True).reorder(["owl fox sees"])


def test_what_an_aligner_prints_is_not_among_the_links(folder):
    edit(folder / "dice.py", "        scores = ", "        print('9-9')\n        scores = ")
    write_lines(folder / "a", ["a b", "a c"])
    command = [sys.executable, "-m", "wordorder", "align", "a", "a", "--model", "./dice.py"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("0-0 1-1\n" * 2, "9-9\n" * 2)
