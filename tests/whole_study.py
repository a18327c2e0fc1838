"""Every study in one config, on a pair with no English and no letter case."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from runs import TINY, changed, run, would_run

NAME, FOLDER = "<script>my study", "_script_my study"
HEBREW = str.maketrans("abcdefghijklmnopqrstuvwxyz", "".join(map(chr, range(0x5D0, 0x5EA))))
OUTSIDE = {"name": "oracle", "study": "smt", "testset": "he-kn/news", "language": "kn"}
CORPUS = {
    "train": [{"files": ["my text.he", "my {1} <text>.kn"]}],
    "holdout": {"dev": 20, "test": 30},
    "tests": {"news": [{"files": ["news.he", "=news.kn"]}]},
    "references": {"news": {"kn": ["other.kn"]}},
}
SMT = ["lexicalized", "guided", "transfer+sorter", "preorder+monotone"]
CONFIG = changed(
    TINY,
    name=NAME,
    reordering={"systems": ["transformer", "transformer-constrained", "./sorter.py"]},
    smt={"systems": SMT, "language_model": {"text": {"kn": [{"file": "more text.kn"}]}}},
    probing={"encoders": ["./conv.py"], "extra_tests": {"mine": {"x": "mine.x", "y": "mine.y"}}},
    alignment={"model": "./dice.py"},
    outputs=[OUTSIDE | {"file": "=news.kn"}],
) | {"corpora": {"he-kn": CORPUS}, "text": {"languages": {"he": {"tokenizer": "none"}}}}


@dataclass
class Study:
    folder: Path
    library: Path

    @property
    def results(self):
        return self.folder / "results" / FOLDER

    def run(self, *arguments, config=CONFIG):
        return run(self.folder, config, *arguments, library=self.library)

    def would_run(self, *arguments, **sections):
        """Name the rules that have a job to run."""
        config = changed(CONFIG, **sections)
        return would_run(self.folder, config, *arguments, library=self.library).keys()

    def copy(self, folder):
        """Copy the study as `cp -a` would, but leave `.snakemake/` behind."""
        unwanted = shutil.ignore_patterns(".snakemake")
        return Study(shutil.copytree(self.folder, folder / "copy", ignore=unwanted), self.library)
