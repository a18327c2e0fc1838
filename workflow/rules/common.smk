# The resolved config, and what every rule file uses.

from functools import partial
from itertools import product
import re

from wordorder.errors import UserError
from wordorder.fingerprint import code_hash
from wordorder.launch import announce
from wordorder.settings import DECODING_KEYS, STUDIES, language_settings, plain
from wordorder.validation import load_study

try:
    STUDY = load_study(config, ROOT / "workflow" / "schemas")
except UserError as error:
    raise WorkflowError(str(error)) from None

OUT = "results/" + re.sub(r"[/\\{}]", "_", STUDY["name"])
CORPORA = STUDY["corpora"]
SEEDS = STUDY["seeds"]
HOLDOUT = ["dev", "test"]
# For stages that stream through a process pool. Snakemake lowers it to the cores given.
POOL = 8


onstart:
    announce()


wildcard_constraints:
    corpus="|".join(map(re.escape, CORPORA)),
    lang=r"[A-Za-z0-9_-]+",
    system=r"[^/]+",
    kind=r"[^/]+",
    part=r"[^/]+",
    split="train|dev|test|external-dev|external-test",
    study="|".join(STUDIES),
    seed=r"\d+",


def code(script):
    """Hash a script and the library modules that it uses."""
    return code_hash(ROOT / "workflow" / "scripts" / f"{script}.py")


def languages(corpus):
    return CORPORA[corpus]["languages"]


def other_side(corpus, lang):
    first, second = languages(corpus)
    return second if lang == first else first


def text(corpus, split, lang):
    """The tokenised, truecased sentences of one side of a split."""
    return f"{OUT}/corpus/{corpus}/{split}.{lang}"


def evaluation_split(corpus, name):
    """The external dev or test set where there is one, and otherwise the hold-out."""
    return f"external-{name}" if name in CORPORA[corpus] else name


def training_settings(model, wildcards, **values):
    section = {k: v for k, v in STUDY["models"][model].items() if k not in DECODING_KEYS}
    return plain(section, seed=int(wildcards.seed), **values)


def decoding_settings(model, **values):
    return plain({k: v for k, v in STUDY["models"][model].items() if k in DECODING_KEYS}, values)
