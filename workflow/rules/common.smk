# The resolved config, and what every rule file uses. Each stage's own functions are in helpers/.

from functools import partial
from itertools import product
import re

from wordorder.errors import UserError
from wordorder.util.code_hash import code_hash
from wordorder.util.lock import announce
from wordorder.config.resolve import DECODING_KEYS, SHAPE_KEYS, STUDIES
from wordorder.config.resolve import evaluation_split, folder_name, language_settings, plain
from wordorder.config.syntax import check_syntax
from wordorder.config.check import load_study

try:
    for path in workflow.overwrite_configfiles or []:
        check_syntax(path)
    STUDY = load_study(config, ROOT / "workflow" / "schemas", logger.warning)
except UserError as error:
    raise WorkflowError(str(error)) from None

# In a path, braces and angle brackets mean something to Snakemake.
FOLDER = re.sub(r"[/\\{}<>]", "_", STUDY["name"])
OUT = f"results/{FOLDER}"
CORPORA = STUDY["corpora"]
SEEDS = STUDY["seeds"]
HOLDOUT = ["dev", "test"]


wildcard_constraints:
    corpus="|".join(map(re.escape, CORPORA)),
    lang=r"[A-Za-z0-9_-]+",
    system=r"[^/]+",
    kind=r"[^/]+",
    part=r"[^/]+",
    split="train|dev|test|external-dev|external-test",
    study="|".join(STUDIES),
    seed=r"\d+",


def logs(name):
    return f"{OUT}/logs/{name}.log"


def benchmarks(name):
    return f"{OUT}/benchmarks/{name}.tsv"


def code(script):
    """Hash a script and the library modules that it uses."""
    return code_hash(ROOT / "workflow" / "scripts" / f"{script}.py")


def training_settings(model, wildcards, **values):
    section = {k: v for k, v in STUDY["models"][model].items() if k not in DECODING_KEYS}
    return plain(section, values, seed=int(wildcards.seed))


def decoding_settings(model, **values):
    return plain({k: v for k, v in STUDY["models"][model].items() if k in DECODING_KEYS}, values)
