import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

# Tests run side by side, where spare threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
# Collecting among the objects of torch and its kin only slows the tests.
gc.set_threshold(50_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Start the longest files first, so that no process is left to run one alone at the end."""
    for item in items:
        if item.path.parent.name == "workflow":
            item.add_marker(pytest.mark.workflow)
    items.sort(key=lambda item: item.path.parent.name != "workflow")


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
