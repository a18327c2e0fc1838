import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

# Tests run side by side, where spare threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# They start Python hundreds of times, and without bytecode each would compile the library anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
# Collecting among the objects of torch and its kin only slows the tests.
gc.set_threshold(50_000)


def pytest_addoption(parser):
    parser.addoption("--gpu", action="store_true", help="run the tests that need a GPU, only")
    parser.addoption("--labse", action="store_true", help="run those that download LaBSE too")


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu(count): needs so many GPUs, and the option --gpu")
    config.addinivalue_line("markers", "labse: needs the default encoder, and the option --labse")
    if not config.getoption("--gpu"):
        # Many tests demand equal bytes, which a GPU's sums do not give. Jobs inherit this.
        os.environ["CUDA_VISIBLE_DEVICES"] = ""


def pytest_runtest_setup(item):
    if item.get_closest_marker("labse") and not item.config.getoption("--labse"):
        pytest.skip("needs a download of 1.9 GB, and `make test-aligner`")
    if marker := item.get_closest_marker("gpu"):
        import torch

        from wordorder.nn.device import use_device

        wanted = marker.args[0] if marker.args else 1
        if not item.config.getoption("--gpu") or torch.cuda.device_count() < wanted:
            pytest.skip(f"needs {wanted} × GPU, and `make test-gpu`")
        use_device("cuda")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Start the longest files first, so that no process is left to run one alone at the end."""
    if config.getoption("--gpu"):
        items[:] = [item for item in items if item.get_closest_marker("gpu")]
    for item in items:
        if item.path.parent.name == "workflow":
            item.add_marker(pytest.mark.workflow)
    items.sort(key=lambda item: item.path.parent.name != "workflow")


@pytest.fixture
def two_cards(tmp_path, monkeypatch):
    """Put an nvidia-smi on the PATH that lists two cards, A and B."""
    program = tmp_path / "bin" / "nvidia-smi"
    program.parent.mkdir()
    program.write_text("#!/bin/sh\necho 0, GPU-aa, A; echo 1, GPU-bb, B\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "GPU-aa,GPU-bb")  # which no real driver has


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and the original tools' outputs, which is not distributed."""
    folder = Path(os.environ.get("WORDORDER_SHARED", ROOT.parent / "shared"))
    if not (folder / "reference").is_dir():
        pytest.skip(f"no reference data in {folder}")
    return folder


@pytest.fixture(scope="session")
def moses(shared):
    return shared / "reference" / "moses"
