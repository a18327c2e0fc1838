# The study, each stage's plan, and the wildcards that all rules share. The Snakefile gives every
# rule its log, and a default for `conda` and `resources`.

from dataclasses import replace

from wordorder.config.systems import GUIDED_NEURAL, NGRAM, PAIRWISE, PREORDER, users_components
from wordorder.config.types import plain
from wordorder.paths import FITTED, HOLDOUT, POSTORDERING, SPLITS, Paths, env, one_of
from wordorder.plan.analysis import AnalysisPlan
from wordorder.plan.corpus import AlignmentPlan, CorpusPlan
from wordorder.plan.networks import LONG, Needs
from wordorder.plan.probing import SIDES, ProbingPlan
from wordorder.plan.reordering import SOURCE_MODELS, ReorderingPlan
from wordorder.plan.scoring import DESCRIBED, ReportPlan
from wordorder.plan.studies import PLANS
from wordorder.plan.translation import TranslationPlan
from wordorder.report.contents import TEMPLATES, figure_titles, table_titles
from wordorder.runner.patches import complete_rules
from wordorder.runner.session import Session, read_study
from wordorder.sources.locations import dataset_listing
from wordorder.util.code_hash import hash_files
from wordorder.util.files import as_input, files_in, users_inputs

study = read_study(workflow, config)
# Jobs run these files, and never the copies in model folders.
config["components"] = users_components(study)
paths, corpora, aligner = Paths(study), CorpusPlan(study), AlignmentPlan(study)
reorderers, smt, probing = ReorderingPlan(study), TranslationPlan(study), ProbingPlan(study)
analysis, scoring = AnalysisPlan(study), ReportPlan(study)
needs = Needs(study, scoring.networks)
OUT, LIMITS = paths.out, study.resources
session = Session(
    workflow, study, OUT, scoring.networks, scoring.refresh_scores, aligner.side_effects()
)


wildcard_constraints:
    corpus=one_of(study.corpora),
    lang=one_of(lang for _, lang in paths.directions(study.corpora)),
    system=r"[^/]+",
    part=r"[^/]+",
    split=one_of([*SPLITS, *corpora.other_sets()]),
    study=one_of(scoring.studies),
    seed=r"\d+",
    condition="wrd|nmt|untrained|pretrained",
    task=one_of(["reordering", POSTORDERING]),
    variant=r"plain|transfer|preorder-\d+",
    side=one_of(SIDES),
