"""Where the workflow's files and a study's lie. docs/outputs.md lists those that users rely on."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from wordorder.config.sections import Alignment, Study
from wordorder.config.training_key import digest
from wordorder.nn.folder import pinned_name, read_description
from wordorder.util.code_hash import LIBRARY
from wordorder.util.files import files_in

ROOT = LIBRARY / "_workflow" if (LIBRARY / "_workflow").is_dir() else LIBRARY.parent.parent
"""The Snakefile's folder: inside an installed package, or else above it in a checkout."""
HOLDOUT = ["dev", "test"]
SPLITS = ["train", *HOLDOUT]
FITTED = ["train", "dev"]
"""The splits that a training reads."""

POSTORDERING = "postordering"
"""Reordering after a decoder. Its networks are the reordering study's only if their ILs agree."""

Seed = int | str
"""As the config has it, or as a wildcard."""


def env(name: str) -> str:
    return str(ROOT / "envs" / f"{name}.yaml")


class Wildcards(Protocol):
    """The parts of a job's paths. `lang` is the language that a system writes."""

    study: str
    task: str
    corpus: str
    lang: str
    split: str
    part: str
    side: str
    system: str
    variant: str
    form: str
    condition: str
    seed: str


def one_of(names: Iterable[str]) -> str:
    """Constrain a wildcard. With no names, it matches nothing."""
    return "|".join(map(re.escape, dict.fromkeys(names))) or "(?!)"


def checkpoint_key(checkpoint: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', Path(checkpoint).name)}-{digest(checkpoint)[:6]}"


def encoder_of(settings: Alignment) -> str:
    """Name the checkpoint that a pretrained aligner reads."""
    origin = settings.folder and read_description(settings.folder).get("encoder")
    return pinned_name(origin) if origin else settings.checkpoint


def aligner_files(settings: Alignment) -> list[str]:
    """List the user's files of weights that an aligner reads."""
    return files_in(settings.folder or settings.checkpoint) if settings.pretrained else []


class Paths:
    """Each stage's plan builds on this. Most arguments may also be wildcards, as in "{lang}"."""

    def __init__(self, study: Study) -> None:
        self.study, self.corpora = study, study.corpora
        # In a path, braces and angle brackets mean something to Snakemake.
        self.out = "results/" + re.sub(r"[/\\{}<>]", "_", study.name)

    def languages(self, corpus: str) -> list[str]:
        return self.corpora[corpus].languages

    def other(self, corpus: str, lang: str) -> str:
        return self.corpora[corpus].other(lang)

    def directions(self, corpora: Iterable[str]) -> list[tuple[str, str]]:
        """Pair each corpus with each of its languages, which take the target's role in turn."""
        return [(corpus, lang) for corpus in corpora for lang in self.languages(corpus)]

    def main_sets(self, corpus: str) -> list[str]:
        """Name the dev and test sets that are kept out of the training text."""
        return [self.corpora[corpus].evaluation_set(name) for name in HOLDOUT]

    def pinned(self, key: str) -> str:
        """The record of which version of a checkpoint the study has downloaded."""
        return f"{self.out}/interim/checkpoints/{key}.json"

    def aligner_inputs(self, settings: Alignment) -> list[str]:
        return [self.pinned(checkpoint_key(encoder_of(settings)))] if settings.pretrained else []

    def table(self, name: str) -> str:
        return f"{self.out}/tables/{name}.tsv"

    def interim(self, corpus: str, name: str) -> str:
        return f"{self.out}/interim/{corpus}/{name}"

    def rows(self, corpus: str, split: str) -> str:
        """Both sides of a split, tokenised but not yet truecased."""
        return self.interim(corpus, f"{'split' if split in SPLITS else 'tokenised'}/{split}.tsv")

    def text(self, corpus: str, split: str, lang: str) -> str:
        """The tokenised, truecased sentences of one side of a split."""
        return f"{self.out}/corpus/{corpus}/{split}.{lang}"

    def texts(self, corpus: str, splits: Iterable[str], lang: str) -> list[str]:
        return [self.text(corpus, split, lang) for split in splits]

    def sources(self, corpus: str, splits: Iterable[str], lang: str) -> list[str]:
        """The texts on the other side from `lang`."""
        return self.texts(corpus, splits, self.other(corpus, lang))

    def raw_text(self, corpus: str, split: str, lang: str) -> str:
        return self.text(corpus, f"raw/{split}", lang)

    def truecaser(self, corpus: str, lang: str) -> str:
        return self.interim(corpus, f"truecaser.{lang}")

    def conventions(self, corpus: str, lang: str) -> str:
        return self.interim(corpus, f"conventions.{lang}")

    def pipeline(self, corpus: str, lang: str) -> str:
        return self.interim(corpus, f"pipeline.{lang}")

    def profile(self, corpus: str, lang: str) -> str:
        return self.interim(corpus, f"profile.{lang}.json")

    def subwords(self, corpus: str, lang: str) -> str:
        return f"{self.out}/subwords/{corpus}/reordering/{lang}"

    def links(self, corpus: str, split: str) -> str:
        """Links from the corpus's first language to its second: the user's, or else ours."""
        kind = "supplied" if self.corpora[corpus].links else "links"
        return f"{self.out}/align/{corpus}/{split}.{kind}"

    def flipped(self, corpus: str, lang: str) -> bool:
        """Tell whether the corpus's links run from `lang` to the other language."""
        return lang == self.languages(corpus)[0]

    def gold(self, corpus: str, name: str) -> str:
        return f"{self.out}/align/{corpus}/gold/{name}"

    @property
    def smt_il(self) -> str:
        """Name the IL that the translation study learns from, and the folder of its reorderers."""
        shared = not self.study.smt or self.study.smt.il == self.study.il
        return "reordering" if shared else POSTORDERING

    def il(self, corpus: str, split: str, lang: str, study: str = "reordering") -> str:
        folder = f"il/{corpus}" if study == "reordering" else f"interim/{corpus}/{POSTORDERING}-il"
        return f"{self.out}/{folder}/{split}.{lang}"

    def instances(self, name: str, extension: str) -> str:
        return f"{self.out}/wrd/{name}.{extension}"

    def examples(self, name: str) -> dict[str, str]:
        return {split: f"{self.out}/examples/{name}/{split}" for split in FITTED}

    def model(self, study: str, corpus: str, lang: str, system: str, seed: Seed) -> str:
        return f"{self.out}/models/{study}/{corpus}/{lang}/{system}/seed{seed}"

    @staticmethod
    def trained(model: str) -> str:
        """What training or tuning wrote, from which a model folder is made."""
        return re.sub("^(results/[^/]+)/models/", r"\1/trained/", model)

    def predictions(self, model: str) -> str:
        return model.replace(f"{self.out}/models/", f"{self.out}/predictions/", 1)
