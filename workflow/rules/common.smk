# The resolved config, and what every rule file uses. Each stage's own functions are in helpers/.

from dataclasses import asdict, replace
from itertools import product
import re

from wordorder.components import ALIGNERS, ENCODERS, REORDERERS
from wordorder.config.load import load_study
from wordorder.config.sections import STUDIES
from wordorder.config.syntax import check_syntax
from wordorder.config.typed import plain, structure
from wordorder.errors import UserError
from wordorder.util.code_hash import code_hash, hash_files, modules_used
from wordorder.util.inputs import as_input, content_of
from wordorder.util.lock import announce
from wordorder.util.persistence import keep_records_in

try:
    for path in workflow.overwrite_configfiles or []:
        check_syntax(path)
    STUDY = load_study(config, ROOT / "workflow" / "schemas", logger.warning)
except UserError as error:
    raise WorkflowError(str(error)) from None

# In a path, braces and angle brackets mean something to Snakemake.
FOLDER = re.sub(r"[/\\{}<>]", "_", STUDY.name)
OUT = f"results/{FOLDER}"
CORPORA = STUDY.corpora
SEEDS = STUDY.seeds
HOLDOUT = ["dev", "test"]
SPLITS = ["train", *HOLDOUT]
OTHER_SETS = ["external-dev", "external-test", *(n for c in CORPORA.values() for n in c.tests)]

keep_records_in(OUT, ours=(f"{OUT}/", "downloads/"))


def one_of(names):
    """Constrain a wildcard. With no names, it matches nothing."""
    return "|".join(map(re.escape, dict.fromkeys(names))) or "(?!)"


wildcard_constraints:
    corpus=one_of(CORPORA),
    lang=one_of(code for corpus in CORPORA.values() for code in corpus.languages),
    system=r"[^/]+",
    part=r"[^/]+",
    split=one_of([*SPLITS, *OTHER_SETS]),
    study=one_of(STUDIES),
    seed=r"\d+",


def logs(name):
    return f"{OUT}/logs/{name}.log"


def benchmarks(name):
    return f"{OUT}/benchmarks/{name}.tsv"


def code(script, component_files=None):
    """Hash a script and the modules that it uses, and any that a job's components use."""
    own = code_hash(ROOT / "workflow" / "scripts" / f"{script}.py")
    return (lambda w: f"{own} {hash_files(component_files(w))}") if component_files else own


def theirs(*paths):
    """Name files of the user's as a rule's input."""
    return [as_input(path) for path in paths if path]
