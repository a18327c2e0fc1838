"""A study's config, with a class for each section. Every default stands here, and only here.

The schema says what each key means and which values it takes. A field with no default is either
required of the user, or filled in from the size or by `resolve`.
"""

import platform
import re
import sys
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Literal, TypedDict, get_args

from wordorder.components import ALIGNERS, Component
from wordorder.config.models import ModelSettings
from wordorder.errors import UserError, suggestion
from wordorder.util.language_codes import base

STUDIES = ("reordering", "smt", "probing", "analysis")
"""The studies that a section asks for. The `alignment` study runs where a corpus has `gold`."""
TEXT_REVISION = 2
MOST_PAIRS_FOR_A_CPU = 20_000
"""Up to here, the commands and `init` choose the aligner `pretrained` without a GPU."""
HUMAN = "human"
"""What the tables call the system that made the gold links."""


def statistical_aligner() -> str:
    """eflomal's model is sil-thot's, which has no wheel for Linux on Arm."""
    return "fast_align" if (sys.platform, platform.machine()) == ("linux", "aarch64") else "eflomal"


def folder_name(checkpoint: str) -> str:
    return re.sub(r"[^\w.-]+", "--", checkpoint).strip(".-")


class Source(TypedDict, total=False):
    """Where some text is, and how to read it. It has only the keys that the user gave."""

    files: list[str]
    file: str
    url: str
    mtdata: str
    generate: int
    sha256: str
    md5: str
    members: list[str]
    columns: list[str | int]
    header: bool
    delimiter: str
    format: str
    encoding: str
    blank: list[str]
    # The workflow adds these.
    seed: int
    listing: str
    missing: list[str]


@dataclass(frozen=True)
class Holdout:
    dev: int = 500
    test: int = 3000


@dataclass(frozen=True)
class Gold:
    """Tokenised sentences, and the links that people drew between their words."""

    files: list[str]
    links: str
    one_based: bool = False
    encoding: str | None = None


@dataclass(frozen=True)
class Corpus:
    languages: list[str]
    train: list[Source] = field(default_factory=list)
    dev: list[Source] | None = None
    test: list[Source] | None = None
    tests: dict[str, list[Source]] = field(default_factory=dict)
    references: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    folder: str | None = None
    needs_folder: str | None = None
    links: str | None = None
    gold: Gold | None = None
    holdout: Holdout = Holdout()

    @property
    def generated(self) -> bool:
        return any("generate" in source for source in self.train)

    @property
    def stand_ins(self) -> list[str]:
        """The parts of the hold-out that are not drawn, since the external set serves."""
        return [split for split, size in vars(self.holdout).items() if self.train and not size]

    def other(self, language: str) -> str:
        """A corpus of one language is its own other side."""
        return self.languages[-1] if language == self.languages[0] else self.languages[0]

    def evaluation_set(self, name: str) -> str:
        """Name the set that `dev` or `test` stands for: the external one, or else the hold-out."""
        external = {"dev": self.dev, "test": self.test}.get(name)
        return f"external-{name}" if external else name

    @property
    def test_sets(self) -> list[str]:
        """Those of translation and detection, the main one first."""
        main = [self.evaluation_set("test")] if self.train or self.test else []
        return [*main, *self.tests]

    @property
    def evaluation_sets(self) -> list[str]:
        return [self.evaluation_set("dev"), *self.test_sets]

    def more_references(self, name: str, language: str) -> list[str]:
        given = (
            files for key, files in self.references.items() if self.evaluation_set(key) == name
        )
        return [path for files in given for path in files.get(language, [])]


@dataclass(frozen=True)
class Policy:
    """Where to put a target word that has several links, or none.

    Attributes:
        key: A linked word sorts by the `mean` of its source positions, or by the `first`.
            `random` ignores the links, and shuffles all the words.
        attach: An unlinked word moves with the `previous` target word, and sorts first if there
            is none; or with the `next`, and sorts last if there is none. With `random` it goes
            to any place. With `end`, all unlinked words come last, and tie with each other.
        ties: Words that tie `keep` their order, `shuffle` it, or sort by their `spelling`.

    The defaults are the paper's. They leave part of the true order in the IL.
    """

    key: Literal["mean", "first", "random"] = "mean"
    attach: Literal["previous", "next", "random", "end"] = "previous"
    ties: Literal["keep", "shuffle", "spelling"] = "keep"

    def __post_init__(self) -> None:
        for name, known in self.choices().items():
            if (value := getattr(self, name)) not in known:
                raise UserError(
                    f"The IL setting '{name}' cannot be {value!r}. {suggestion(str(value), known)}"
                )

    @classmethod
    def choices(cls) -> dict[str, tuple[str, ...]]:
        return {setting.name: get_args(setting.type) for setting in fields(cls)}

    @property
    def leaks(self) -> bool:
        """Whether some words keep their true order, whatever the links say."""
        return self.key != "random" and (self.ties == "keep" or self.attach in ("previous", "next"))

    def for_measuring(self) -> "Policy":
        """Return the nearest policy that moves only what the links move."""
        return Policy(
            Policy.key if self.key == "random" else self.key,
            "next" if self.attach == "next" else Policy.attach,
        )


LEAK_FREE = Policy(attach="end", ties="spelling")
"""An IL that follows from the words and their links alone."""


@dataclass(frozen=True)
class Reordering:
    corpora: list[str]
    systems: list[str] = field(
        default_factory=lambda: ["transformer", "transformer-constrained", "pointer"]
    )
    lm: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Phrases:
    max_length: int = 7
    max_translations: int | None = 100


@dataclass(frozen=True)
class LanguageModel:
    order: int = 5
    text: dict[str, list[Source]] = field(default_factory=dict)
    arpa: dict[str, str] = field(default_factory=dict)
    lmplz: str | None = None


@dataclass(frozen=True)
class Search:
    distortion_limit: int = 6
    stack_size: int = 200
    table_limit: int = 20


@dataclass(frozen=True)
class Tuning:
    iterations: int = 10
    nbest: int = 100


@dataclass(frozen=True)
class Smt:
    corpora: list[str]
    systems: list[str] = field(
        default_factory=lambda: [
            "lexicalized",
            "monotone",
            "monotone+transformer",
            "monotone+transformer-constrained",
            "monotone+pointer",
            "preorder+monotone",
            "preorder+lexicalized",
        ]
    )
    phrases: Phrases = Phrases()
    language_model: LanguageModel = LanguageModel()
    search: Search = Search()
    wide_limit: int = 12
    order_cost: Literal["probability", "log-odds"] = "probability"
    tuning: Tuning = Tuning()
    il: Policy = Policy()


@dataclass(frozen=True)
class Instances:
    train: int
    dev: int
    test: int


@dataclass(frozen=True)
class InstanceFiles:
    x: str
    y: str


@dataclass(frozen=True)
class Probing:
    corpora: list[str]
    language: str
    conditions: list[str]
    instances: Instances
    unit: Literal["word", "piece"] = "word"
    codes: str | None = None
    encoders: list[str] = field(
        default_factory=lambda: ["rnn", "san", "disan", "san-nopos", "disan-nopos"]
    )
    pretrained: list[str] = field(default_factory=list)
    layer: Literal["best", "last"] = "best"
    controls: list[str] = field(default_factory=lambda: ["ngram"])
    extra_tests: dict[str, InstanceFiles] = field(default_factory=dict)

    @property
    def checkpoints(self) -> dict[str, str]:
        """Each of `pretrained`, which are names or paths, under the name of its folders."""
        return {folder_name(name): name for name in self.pretrained}


@dataclass(frozen=True)
class Output:
    """Someone else's system, given by what it wrote for one test set."""

    name: str
    testset: str
    language: str
    file: str
    study: Literal["reordering", "smt", "probing", "analysis"] = "analysis"
    tokenized: bool = False
    encoding: str | None = None

    @property
    def corpus(self) -> str:
        return self.testset.partition("/")[0]


@dataclass(frozen=True)
class Overrides:
    """What the user says of a language. Where that is None, its code decides."""

    tokenizer: str | None = None
    truecase: bool | None = None
    kytea_model: str | None = None


@dataclass(frozen=True)
class Language(Overrides):
    """All that a job needs to tokenise and truecase a language."""

    code: str = field(kw_only=True)
    repair: bool = field(kw_only=True)
    revision: int = field(default=TEXT_REVISION, kw_only=True)

    @property
    def whole_words(self) -> bool:
        """Whether addresses, and words with a mark inside, are one token."""
        return self.repair and self.revision > 1


@dataclass(frozen=True)
class Cleaning:
    max_tokens: int | None = None
    """None for a limit that suits each side's tokeniser."""
    deduplicate: bool = True
    remove_overlap: bool = True


@dataclass(frozen=True)
class Text(Cleaning):
    merges: int = field(kw_only=True)
    repair: bool = True
    revision: int = TEXT_REVISION
    languages: dict[str, Overrides] = field(default_factory=dict)


@dataclass(frozen=True)
class Alignment:
    model: str = statistical_aligner()
    stem: int | None = None
    binary: str | None = None
    checkpoint: str = "sentence-transformers/LaBSE"
    layer: int | None = None
    threshold: float | None = None
    precision: Literal["auto", "fp32", "bf16", "int8"] = "auto"
    shards: int = 8
    device: str | None = None
    """Only a command sets this. A study's job takes a free one."""

    @property
    def folder(self) -> str | None:
        """The model, if it is a folder that `train-aligner` wrote."""
        is_one = self.model not in ALIGNERS.built_in and Path(self.model, "model.json").is_file()
        return self.model if is_one else None

    @property
    def pretrained(self) -> bool:
        return self.model == "pretrained" or bool(self.folder)

    @property
    def component(self) -> Component:
        return ALIGNERS.find("pretrained" if self.folder else self.model)

    @property
    def name(self) -> str:
        return Path(self.model).resolve().name if self.folder else self.component.name

    @property
    def learns(self) -> bool:
        """Whether a pair's links depend on the other pairs."""
        return self.component.flag("LEARNS", True)

    @property
    def files(self) -> list[Path]:
        """The code and the weights that the links follow from, but for a checkpoint's."""
        weights = Path(self.folder) if self.folder else self.component.path
        stored = [*weights.glob("*.safetensors"), *weights.glob("model.json")]
        return [*self.component.files("align", "load"), *stored]


@dataclass(frozen=True)
class Analysis:
    corpora: list[str]
    alignment: Alignment


@dataclass(frozen=True)
class Report:
    papers: bool | None = None
    """Whether to show the papers' figures. None for where the study has their languages."""


@dataclass(frozen=True)
class Resources:
    threads: int
    gpus: int
    model_mb: int
    training_minutes: int
    workers: int = 8
    cuda_graphs: bool = True
    max_minutes: int = 1440


@dataclass(frozen=True, kw_only=True)
class Study:
    name: str
    corpora: dict[str, Corpus]
    reordering: Reordering | None = None
    smt: Smt | None = None
    probing: Probing | None = None
    analysis: Analysis | None = None
    outputs: list[Output] = field(default_factory=list)
    size: str = "small"
    models: dict[str, ModelSettings]
    text: Text
    alignment: Alignment = Alignment()
    il: Policy = LEAK_FREE
    report: Report = Report()
    resamples: int = 1000
    data_seed: int = 1
    seeds: list[int] = field(default_factory=lambda: [1])
    resources: Resources | None = None
    """None only in the report's copy, which a change of resources must not rerun."""
    mirror: str | None = None

    @property
    def studies(self) -> dict[str, Reordering | Smt | Probing | Analysis]:
        """The sections of the studies that run."""
        return {name: section for name in STUDIES if (section := getattr(self, name))}

    @property
    def aligners(self) -> list[Alignment]:
        return [self.alignment, *([self.analysis.alignment] if self.analysis else [])]

    @property
    def gold(self) -> dict[str, Gold]:
        """The human links of each corpus that has some."""
        return {name: corpus.gold for name, corpus in self.corpora.items() if corpus.gold}

    def language(self, code: str) -> Language:
        chosen = self.text.languages
        own = chosen.get(code) or chosen.get(base(code)) or Overrides()
        return Language(
            **vars(own), code=code, repair=self.text.repair, revision=self.text.revision
        )

    def scored_sets(self, study: str, corpus: str) -> list[str]:
        """Name a study's dev set, then its test sets. Only the hold-out has links, and so an IL."""
        if study == "analysis":
            return self.corpora[corpus].test_sets
        return ["dev", "test"] if study == "reordering" else self.corpora[corpus].evaluation_sets

    def test_set_of(self, output: Output) -> tuple[str, str]:
        """Name the corpus and the set that an outside system's output is for."""
        name = output.testset.partition("/")[2]
        if output.study != "reordering":
            name = self.corpora[output.corpus].evaluation_set(name)
        return output.corpus, name
