import subprocess
import sys
import zipfile

import pytest

from runs import ROOT, start
from toys import write_documented_components
from whole_study import HEBREW, Study
from wordorder.sources.demo import generate
from wordorder.util.files import write_lines


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """The whole study, run from the built wheel."""
    library, folder = tmp_path_factory.mktemp("wheel"), tmp_path_factory.mktemp("a folder")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", library]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(library.glob("*.whl"))) as wheel:
        wheel.extractall(library)

    english, kannada = zip(*generate(500, 1, ["en", "kn"]), strict=True)
    hebrew = [f"<script> {line.lower().translate(HEBREW)}" for line in english]
    write_lines(folder / "my text.he", hebrew[:490])
    write_lines(folder / "my {1} <text>.kn", kannada[:490])
    write_lines(folder / "news.he", [*hebrew[480:], ""][::-1])
    write_lines(folder / "=news.kn", [*kannada[480:], kannada[0]][::-1])
    write_lines(folder / "other.kn", kannada[:21])
    write_documented_components(folder)
    write_lines(folder / "more text.kn", [*kannada, ""])
    assert start(folder, "wrd", "sample", "my text.he", "mine", "--count", 5).wait() == 0
    study = Study(folder, library)
    study.run()
    return study
