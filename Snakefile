# wordorder: reordering, phrase-based translation and word order probing for any language pair.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir)
# Jobs inherit this path, which is how they find the library inside a conda environment.
sys.path.insert(0, str(ROOT / "workflow"))

from wordorder.cli.terminal.watch import Watcher

# A study's file replaces the demo's. Merged, it would get generated text and tiny models.
if not workflow.overwrite_configfiles:

    configfile: str(ROOT / "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/helpers/resources.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/align.smk"
include: "workflow/rules/helpers/networks.smk"
include: "workflow/rules/reorder.smk"
include: "workflow/rules/smt.smk"
include: "workflow/rules/preorder.smk"
include: "workflow/rules/translate.smk"
include: "workflow/rules/probe.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/report.smk"


WATCHER = Watcher(workflow, STUDY, OUT, TRAININGS, when_idle=refresh_scores)


onstart:
    announce()
    refresh_scores()
    if workflow.local_exec:
        if workflow.is_main_process:
            warn_of_missing_gpus()
        # Every finished job leaves the limiter one more timer, and these slow the real work.
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    refresh_scores()
    WATCHER.succeeded()


rule report:
    """Everything that the config asks for."""
    default_target: True
    input:
        f"{OUT}/report.html",
        f"{OUT}/scores.tsv",
        moses_files(),


rule corpus:
    input:
        corpus_files(),


rule alignment:
    input:
        study_target("alignment"),


rule reordering:
    input:
        study_target("reordering"),


rule smt:
    input:
        study_target("smt"),


rule probing:
    input:
        study_target("probing"),
