"""Every setting of a study, with its type, its default and its meaning.

docs/config.md and the JSON schema are generated from these classes. A field with no default is
required of the user, or filled in from the size.
"""

import pathlib
import platform
import re
import sys
from dataclasses import KW_ONLY, field, replace
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, model_validator, with_config
from typing_extensions import TypedDict

from wordorder.components import ALIGNERS, Component
from wordorder.config import types
from wordorder.config.models import ModelSettings
from wordorder.config.types import Config, Count, NonEmpty, Path, Str, default, settings
from wordorder.util.language_codes import base

STUDIES = ("reordering", "smt", "probing", "analysis")
"""The studies that a section asks for. The `alignment` study runs where a corpus has `gold`."""
MAX_CPU_PAIRS = 20_000
"""Without a GPU, the commands and `init` choose `pretrained` for up to this many pairs."""
HUMAN = "human"
"""What the tables call the system that made the gold links."""

Code = Annotated[
    Str, types.matching(r"[A-Za-z]{2,8}([-_][A-Za-z0-9]+)*", "Give a code such as pt-BR")
]
Jump = Annotated[int, Field(ge=0, le=60)]
OneOrTwo = Field(min_length=1, max_length=2)


def statistical_aligner() -> str:
    """Choose eflomal, except on Linux on Arm, for which its package sil-thot has no wheel."""
    return "fast_align" if (sys.platform, platform.machine()) == ("linux", "aarch64") else "eflomal"


def folder_name(checkpoint: str) -> str:
    return re.sub(r"[^\w.-]+", "--", checkpoint).strip(".-")


@with_config(types.CONFIG)
class Source(TypedDict, total=False):
    """A source looks like `files: [a.en, a.de]` or `file: a.tsv`."""

    files: list[Path]
    """A line-aligned file for each language."""
    file: Path
    """A table, an archive, or monolingual text."""
    url: Annotated[str, types.matching("https?://.*", "Start it with https://")]
    """Like `file`, but downloaded."""
    mtdata: Annotated[str, types.matching(r"[^/\s]+", "An id has no slash and no space")]
    """The id of a data set in mtdata's index."""
    generate: Count
    """This many English-Kannada pairs from the demo's grammar."""
    sha256: Annotated[
        Str, types.matching("[0-9a-fA-F]{64}", "Give 64 hexadecimal digits in quotes")
    ]
    """The download's SHA-256 checksum."""
    md5: Annotated[Str, types.matching("[0-9a-fA-F]{32}", "Give 32 hexadecimal digits in quotes")]
    """The download's MD5 checksum."""
    members: Annotated[list[Str], OneOrTwo]
    """In an archive, a member for each language, or one table. Globs work."""
    columns: Annotated[list[str | int], OneOrTwo]
    """A table's column for each language, by name or by number from 1."""
    header: bool
    """Whether a table's first row holds its columns' names."""
    delimiter: str
    """What separates a table's columns."""
    format: Literal["text", "tsv", "csv", "jsonl", "parquet", "sgml", "tmx", "xml"]
    """The format, where the file's name does not tell it."""
    encoding: Str
    """The text's encoding, if not UTF-8."""
    blank: list[Str]
    """Values that stand for no text, such as `"NaN"`. Such training pairs are dropped."""


class LocalSource(Source, total=False):
    """A source as a job gets it."""

    seed: int
    listing: str
    missing: list[str]


Sources = Annotated[list[Source], Field(min_length=1)]


@settings
class Holdout:
    dev: NonNegativeInt = 500
    """For choosing checkpoints."""
    test: NonNegativeInt = 3000
    """For the reported scores."""


@settings
class Gold:
    files: list[Path]
    """A tokenised file for each language, which is cut at U+0020 alone."""
    links: Path
    """[The links](alignment.md#files-of-links), from the first language to the second."""
    one_based: bool = False
    """Whether the links count positions from 1."""
    encoding: Str | None = None
    """The files' encoding, if not UTF-8."""


@settings
class Corpus:
    languages: Annotated[list[Code], Field(max_length=2)] = default([])
    """Its one or two language codes. Needed unless the name is two codes and a hyphen."""
    train: list[Source] = default([])
    """Sources of training text, which are concatenated. `analysis` needs none."""
    dev: Sources | None = None
    """Sources of an external dev set, which never loses a line."""
    test: Sources | None = None
    """Sources of an external test set, which never loses a line."""
    tests: dict[types.Identifier, Sources] = default({})
    """More test sets, each under a name. They never change the training data."""
    references: dict[Str, dict[Str, list[Path]]] = default({})
    """Raw files of further references, under a test set's name and then a language's code."""
    trees: dict[Str, dict[Str, Path]] = default({})
    """CoNLL-U files for the analysis, under a test set's name and then the source's code."""
    folder: Path | None = None
    """Where this corpus's relative paths start, if not at the working directory."""
    needs_folder: str | None = None
    """For a corpus that each user must obtain. Until `folder` is set, this is shown instead."""
    links: Path | None = None
    """Your own links for `train`, in place of an aligner's. They need `tokenizer: none`."""
    gold: Gold | None = None
    """Human links, against which the aligner is measured. No model trains on their sentences."""
    holdout: Holdout = field(default_factory=Holdout)
    """How many pairs are held out of `train`. With 0, the external set of that name is used."""

    @property
    def generated(self) -> bool:
        return any("generate" in source for source in self.train)

    @property
    def external_splits(self) -> list[str]:
        """The hold-out splits of size 0, for which the external set is used."""
        return [split for split, size in vars(self.holdout).items() if self.train and not size]

    def other(self, language: str) -> str:
        """Return the corpus's other language, or the same one if it is monolingual."""
        return self.languages[-1] if language == self.languages[0] else self.languages[0]

    def evaluation_set(self, name: str) -> str:
        """Name the set that `dev` or `test` stands for: the external one, or else the hold-out."""
        external = {"dev": self.dev, "test": self.test}.get(name)
        return f"external-{name}" if external else name

    @property
    def test_sets(self) -> list[str]:
        """The test sets for translation and probing, the main one first."""
        main = [self.evaluation_set("test")] if self.train or self.test else []
        return [*main, *self.tests]

    @property
    def evaluation_sets(self) -> list[str]:
        return [self.evaluation_set("dev"), *self.test_sets]

    def more_references(self, name: str, language: str) -> list[str]:
        given = (own for key, own in self.references.items() if self.evaluation_set(key) == name)
        return [path for files in given for path in files.get(language, [])]


@types.built_by_users
@settings
class Policy:
    """Where the IL puts a word that has several links, or none. These defaults are the paper's."""

    key: Literal["mean", "first", "random"] = "mean"
    """A word sorts by the mean or the first of its source positions. `random` shuffles them all."""
    attach: Literal["previous", "next", "random", "end"] = "previous"
    """An unlinked word goes with the word before or after it, to a random place, or to the end."""
    ties: Literal["keep", "shuffle", "spelling"] = "keep"
    """Words that tie keep their true order, are shuffled, or sort by their spelling."""

    @property
    def leaks(self) -> bool:
        """Whether some words keep their true order, whatever the links say."""
        return self.key != "random" and (self.ties == "keep" or self.attach in ("previous", "next"))

    def for_measuring(self) -> "Policy":
        """Return the nearest policy that moves only what the links move."""
        policy = Policy("first") if self.key == "first" else Policy()
        return replace(policy, attach="next") if self.attach == "next" else policy


LEAK_FREE: Config = {"attach": "end", "ties": "spelling"}
"""An IL that follows from the words and their links alone."""


@settings
class Alignment:
    model: str = statistical_aligner()
    """[An aligner's name](alignment.md), a folder from `train-aligner`, or your own's path."""
    stem: Count | None = None
    """For `eflomal` and `fast_align`: align on this many first characters, in lower case."""
    binary: str | None = None
    """The original `fast_align` program, to use instead of the built-in one."""
    checkpoint: Path = "sentence-transformers/LaBSE"
    """For `pretrained`: a Hugging Face checkpoint, as a name or a folder."""
    layer: Count | None = None
    """For `pretrained`: link by this layer alone, with no head."""
    threshold: Annotated[float, Field(gt=0, lt=1)] | None = None
    """For `pretrained`: higher gives fewer and surer links. The default suits the checkpoint."""
    precision: Literal["auto", "fp32", "bf16", "int8"] = "auto"
    """For `pretrained`. `auto` takes [the fastest that is accurate](alignment.md#speed)."""
    shards: Count = 8
    """The jobs among which `pretrained` shares a corpus. The links do not depend on it."""
    device: str | None = None
    """For `pretrained`: `cpu`, `cuda` or one such as `cuda:1`. By default, a free GPU."""

    @model_validator(mode="before")
    @classmethod
    def _binary_is_fast_align(cls, data: Any) -> object:
        has_binary = isinstance(data, dict) and data.get("binary")
        return {"model": "fast_align"} | data if has_binary else data

    @property
    def folder(self) -> str | None:
        """The model, if it is a folder that `train-aligner` wrote."""
        is_one = pathlib.Path(self.model, "model.json").is_file()
        return self.model if is_one and self.model not in ALIGNERS.built_in else None

    @property
    def pretrained(self) -> bool:
        return self.model == "pretrained" or bool(self.folder)

    @property
    def component(self) -> Component:
        return ALIGNERS.find("pretrained" if self.folder else self.model)

    @property
    def name(self) -> str:
        return pathlib.Path(self.model).resolve().name if self.folder else self.component.name

    @property
    def learns(self) -> bool:
        """Whether a pair's links depend on the other pairs."""
        return bool(self.component.constant("LEARNS", True))

    @property
    def files(self) -> list[pathlib.Path]:
        """The code and weights that determine the links, except for a checkpoint's weights."""
        weights = pathlib.Path(self.folder) if self.folder else self.component.path
        stored = [*weights.glob("*.safetensors"), *weights.glob("model.json")]
        return [*self.component.files("align", "load"), *stored]


@settings
class StudySection:
    corpora: types.Distinct[Str] = default([])
    """The corpora to run it on. By default, all that suit it."""


@settings
class Reordering(StudySection):
    systems: NonEmpty[str] = default(["transformer", "transformer-constrained", "pointer"])
    """[Names](methods.md#reordering) or [paths](components.md). `+lm` adds a language model."""
    lm: dict[Str, Path] = default({})
    """A causal checkpoint under a language's code. Other languages use a 5-gram model."""


@settings
class Phrases:
    max_length: Annotated[int, Field(ge=1, le=7)] = 7
    """The most words on either side of a phrase pair."""
    max_translations: Count | None = 100
    """A source phrase keeps this many entries, or with `null` all."""


@settings
class LanguageModel:
    order: Count = 5
    """The longest n-gram."""
    text: dict[Str, Sources] = default({})
    """Under a language's code, sources of monolingual text to add to the corpus's."""
    arpa: dict[Str, Path] = default({})
    """Under a language's code, an ARPA file to use instead of estimating one."""
    lmplz: str | None = None
    """KenLM's `lmplz` command, or `auto`, for text beyond memory. It takes 12 GB unless told."""


@settings
class Search:
    distortion_limit: Jump = 6
    """The longest jump of `lexicalized`."""
    stack_size: Count = 200
    """Hypotheses kept for each number of translated words."""
    table_limit: Count = 20
    """Translations tried for each source phrase."""


@settings
class Tuning:
    iterations: Count = 10
    """The most decodings of dev. The first has Moses' default weights."""
    nbest: Count = 100
    """Translations kept of each sentence in each iteration."""


_SMT_SYSTEMS = ["lexicalized", "monotone", "monotone+transformer"]
_SMT_SYSTEMS += ["monotone+transformer-constrained", "monotone+pointer"]


@settings
class Smt(StudySection):
    systems: NonEmpty[str] = default([*_SMT_SYSTEMS, "preorder+monotone", "preorder+lexicalized"])
    """[The systems](methods.md#translation) to build and score."""
    phrases: Phrases = field(default_factory=Phrases)
    """The phrase table."""
    language_model: LanguageModel = field(default_factory=LanguageModel)
    """The target language's n-gram model."""
    search: Search = field(default_factory=Search)
    """The decoder's limits."""
    wide_limit: Jump = 12
    """The longest jump of `lexicalized-wide` and `guided`."""
    order_cost: Literal["probability", "log-odds"] = "probability"
    """What `guided` pays for ordering two words against its guide: 1 − 2p, or the log-odds."""
    tuning: Tuning = field(default_factory=Tuning)
    """MERT on dev, for each system and seed."""
    il: Policy = field(default_factory=Policy)
    """The IL that its networks learn from. Keys that the top-level `il` gives apply here too."""


@settings
class Instances:
    train: Count
    """For training."""
    dev: Count
    """For choosing checkpoints and layers."""
    test: Count
    """For the reported scores."""


@settings
class InstanceFiles:
    x: Path
    """A changed sentence a line."""
    y: Path
    """A label a line: `I O`."""


@settings
class Probing(StudySection):
    _: KW_ONLY
    instances: Instances
    """How many moves are drawn from each split."""
    language: Str = ""
    """The probed language. By default, the first corpus's first."""
    conditions: types.Distinct[Literal["wrd", "nmt", "untrained", "pretrained"]] = default([])
    """[Where the encoders' weights come from](methods.md#probing). By default, all that can run."""
    unit: Literal["word", "piece"] = "word"
    """What is moved. With `piece`, every pair's source has the first corpus's subwords."""
    codes: Path | None = None
    """BPE codes for the first corpus, to use instead of learning them."""
    encoders: NonEmpty[str] = default(["rnn", "san", "disan", "san-nopos", "disan-nopos"])
    """The encoders to compare, by [name](probing.md) or [path](components.md)."""
    pretrained: types.Distinct[Path] = default([])
    """Hugging Face checkpoints: names, `name@revision` or folders. Each gets a random baseline."""
    layer: Literal["best", "last"] = "best"
    """Which layer of a frozen encoder gives its score. `best` is chosen on dev."""
    controls: types.Distinct[Literal["ngram", "codelength"]] = default(["ngram"])
    """[Baselines and controls for the scores](probing.md#controls)."""
    extra_tests: dict[types.Identifier, InstanceFiles] = default({})
    """More test sets, each under a name. Their tokens must be of the same `unit`."""

    @property
    def checkpoints(self) -> dict[str, str]:
        """Each of `pretrained`, which are names or paths, under the name of its folders."""
        return {folder_name(name): name for name in self.pretrained}


@settings
class Analysis(StudySection):
    alignment: Alignment = field(default_factory=Alignment)
    """By default `alignment`, or without one `pretrained`, but `fast_align` for generated text."""


@settings
class Output:
    """An output looks like `{name: mine, testset: en-de/test, language: de, file: mine.de}`."""

    name: Annotated[
        Str, types.matching(r"\w[^\x00-\x1f]*", "A name starts with a letter or a digit")
    ]
    """The system's name in the tables."""
    testset: str
    """A corpus and one of its sets, as in `en-de/test`."""
    language: Str
    """The language that it wrote."""
    file: Path
    """A line for each line of the test set."""
    study: Literal["reordering", "smt", "probing", "analysis"] = "analysis"
    """Whose tables it joins. Any translation joins `analysis` too."""
    tokenized: bool = False
    """Whether the file is tokenised as the study's text is."""
    encoding: Str | None = None
    """The file's encoding, if not UTF-8."""

    @property
    def corpus(self) -> str:
        return self.testset.partition("/")[0]


Tokenizer = Literal["moses", "moses-hyphens", "indic", "japanese", "kytea", "icu", "characters"]


@settings
class Overrides:
    tokenizer: Literal[Tokenizer, "none"] | None = None
    """By default, [the code decides](languages.md). `none` is for tokenised text."""
    truecase: bool | None = None
    """By default, on for languages that have capitals."""
    kytea_model: Path | None = None
    """Segment with the `kytea` program and this model file."""


@settings
class Language(Overrides):
    """All that a job needs to tokenise and truecase a language."""

    _: KW_ONLY
    code: str
    repair: bool = True
    revision: int = 2

    @property
    def whole_words(self) -> bool:
        """Whether addresses, and words with a mark inside, are one token."""
        return self.repair and self.revision > 1


@settings
class Cleaning:
    max_tokens: Annotated[int, Field(ge=1, le=1000)] | None = None
    """Training pairs with a longer side are dropped. By default 80 words, or 320 characters."""
    deduplicate: bool = True
    """Drop training pairs that repeat an earlier one."""
    remove_overlap: bool = True
    """Drop training pairs with a dev or test sentence, whatever its case and punctuation."""


@settings
class Text(Cleaning):
    _: KW_ONLY
    merges: NonNegativeInt
    """The number of BPE merges."""
    repair: bool = True
    """[Keep words whole](languages.md#repairs) where the original tokenisers would cut them."""
    revision: Literal[1, 2] = 2
    """The version of `repair`. With 1, addresses and words with a mark inside are cut apart."""
    languages: dict[Str, Overrides] = default({})
    """Overrides for a language, under its code."""


@settings
class Report:
    papers: bool | None = None
    """Show the papers' own figures. By default, only for their languages and on real text."""


@settings
class Resources:
    threads: Count
    """CPU threads for each job that runs a network, or makes its subwords and examples."""
    gpus: NonNegativeInt
    """GPUs to ask a cluster for, for each training. A long job that finds one uses it even at 0."""
    model_mb: Count
    """Main memory for each process that runs a network, apart from its data."""
    training_minutes: Count
    """The time limit of a training's first try. A retry resumes, and gets longer."""
    workers: Count = 8
    """Processes for each job that streams text, or decodes with a phrase-based system."""
    cuda_graphs: bool = True
    """On a GPU, compile the layers and replay each step as CUDA graphs."""
    max_minutes: Count = 1440
    """No job asks for more time than this, the partition's limit."""


@settings
class Study:
    """A study needs at least `name` and `corpora`. config.yaml is a template."""

    _: KW_ONLY
    name: Annotated[
        Str, types.matching(r"[^.\s][^\x00-\x1f]*", "It starts with no dot and no space")
    ]
    """The study's name, and that of its folder under `results/`."""
    corpora: Annotated[dict[types.Identifier, Corpus], Field(min_length=1)]
    """The corpora, each under a name."""
    reordering: Reordering | None = None
    """The reordering study. A study that is absent does not run."""
    smt: Smt | None = None
    """The study of phrase-based and neural translation, in both directions."""
    probing: Probing | None = None
    """The probing study. Its first corpus supplies the sentences in which words are moved."""
    analysis: Analysis | None = None
    """How every translation and reference of every test set orders its words."""
    outputs: list[Output] = default([])
    """Other people's systems, to be scored in the tables beside ours."""
    size: Literal["quick", "demo", "small", "medium", "base"] = "small"
    """[A table of settings](#sizes) for the models and subwords."""
    models: dict[str, ModelSettings]
    """Each [kind of network](#sizes)'s settings. Your own reorderer's default to the pointer's."""
    text: Text
    """How text is cleaned and cut up."""
    alignment: Alignment = field(default_factory=Alignment)
    """How words are linked."""
    il: Policy = field(default_factory=lambda: Policy(**LEAK_FREE))
    """The reordering study's input. Here the defaults are `attach: end` and `ties: spelling`."""
    report: Report = field(default_factory=Report)
    """What the report shows."""
    resamples: Count = 1000
    """Resamples for each interval and paired test."""
    data_seed: NonNegativeInt = 1
    """Seeds the hold-out, generated text, the IL's shuffles and the moved words."""
    seeds: NonEmpty[NonNegativeInt] = default([1])
    """Every model is trained once with each. They seed its weights, batches, dropout and tuning."""
    resources: Resources | None = None
    """What the jobs get. Changing it reruns nothing."""
    mirror: str | None = None
    """A folder that is searched before any download, as is `$WORDORDER_MIRROR`."""

    @property
    def studies(self) -> dict[str, StudySection]:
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
        text = self.text
        own = text.languages.get(code) or text.languages.get(base(code)) or Overrides()
        return Language(**vars(own), code=code, repair=text.repair, revision=text.revision)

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
