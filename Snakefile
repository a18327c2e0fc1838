# wordorder: reordering, translation, probing and the analysis of word order, for any language pair.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir)
# Jobs inherit this path, which is how they find the library inside a conda environment.
sys.path.insert(0, str(ROOT / "workflow"))

# A study's file replaces the demo's. Merged, it would get generated text and tiny models.
if not workflow.overwrite_configfiles:

    configfile: str(ROOT / "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/align.smk"
include: "workflow/rules/reorder.smk"
include: "workflow/rules/smt.smk"
include: "workflow/rules/lm.smk"
include: "workflow/rules/preorder.smk"
include: "workflow/rules/subwords.smk"
include: "workflow/rules/translate.smk"
include: "workflow/rules/neural.smk"
include: "workflow/rules/probe.smk"
include: "workflow/rules/controls.smk"
include: "workflow/rules/folders.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/report.smk"


complete_rules(workflow, OUT, conda=env("text"), resources=needs())


onsuccess:
    session.succeeded()


rule report:
    """Everything that the config asks for."""
    default_target: True
    input:
        f"{OUT}/report.html",
        f"{OUT}/scores.tsv",
        smt.moses_files(),


rule corpus:
    input:
        corpora.target(),


for name in PLANS:

    rule:
        name:
            name
        input:
            lambda w, name=name: scoring.target(name),
