"""Each study, described once. Scoring, the report and the targets follow these records."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from pathlib import PurePath

from wordorder.config.sections import Study
from wordorder.config.systems import reordering_systems, source_models
from wordorder.paths import Paths, aligner_files
from wordorder.plan.analysis import AnalysisPlan
from wordorder.plan.networks import Network
from wordorder.plan.probing import ProbingPlan
from wordorder.plan.reordering import ReorderingPlan
from wordorder.plan.translation import TranslationPlan
from wordorder.util.files import files_in


@dataclass(frozen=True)
class Summary:
    """The tables NAME-KIND.tsv. Runs are tested against those that have a baseline in `column`."""

    name: str
    baselines: list[str] = field(default_factory=list)
    kinds: tuple[str, ...] = ("scores", "lengths", "tests")
    column: str = "system"
    conditions: dict[str, str] | None = None
    omit: tuple[str, ...] = ("exact", "permutation")
    in_scores: bool = True
    """Whether its rows go into scores.tsv."""


@dataclass(frozen=True, kw_only=True)
class StudyPlan:
    section: object
    """What the config says of it."""
    corpora: list[str]
    summaries: list[Summary]
    systems: list[str] = field(default_factory=list)
    """Those that write text."""
    directions: list[tuple[str, str]] = field(default_factory=list)
    """The corpora and languages in which they write."""
    networks: list[Network] = field(default_factory=list)
    files: list[str | None] = field(default_factory=list)
    """The user's files that it reads, beside the corpora's."""
    also_writes: list[str] = field(default_factory=list)
    uses_links: bool = True
    uses_gold: bool = False


def _alignment(study: Study) -> StudyPlan:
    gold, summary = list(study.gold), Summary("alignment", kinds=("scores", "tests"))
    return StudyPlan(section=gold, corpora=gold, summaries=[summary], uses_gold=True)


def _reordering(study: Study) -> StudyPlan:
    plan, corpora = ReorderingPlan(study), study.reordering.corpora if study.reordering else []
    systems = [system.name for system in reordering_systems(study)]
    trained = [system.trained for system in reordering_systems(study) if system.trained]
    grid = product(plan.directions(corpora), trained, study.seeds)
    return StudyPlan(
        section=study.reordering,
        corpora=corpora,
        summaries=[Summary("reordering", ["il", "transformer", "pointer"], omit=())],
        systems=systems,
        directions=plan.directions(corpora),
        networks=[plan.network("reordering", *place, system, seed) for place, system, seed in grid],
        files=[*plan.checkpoint_files()],
    )


def _smt(study: Study) -> StudyPlan:
    plan = TranslationPlan(study)
    orders = [Summary("order", kinds=("scores", "tests"))] if source_models(study) else []
    baselines = ["lexicalized", "lexicalized-wide", "monotone", "neural"]
    arpa = plan.section.language_model.arpa.values()
    return StudyPlan(
        section=[study.smt, study.reordering.lm if study.reordering else {}],
        corpora=plan.section.corpora,
        summaries=[Summary("smt", baselines), *orders],
        systems=list(plan.systems),
        directions=plan.directions(plan.section.corpora),
        networks=list(plan.networks()),
        files=[*arpa, *ReorderingPlan(study).checkpoint_files()],
        also_writes=plan.moses_files(),
        uses_gold=bool(orders),
    )


def _probing(study: Study) -> StudyPlan:
    plan = ProbingPlan(study)
    summaries = [
        Summary("wrd", kinds=("scores", "layerwise", "distances", "breaks", "tests", "ties"))
    ]
    if plan.pairs:
        renamed = {"nmt": "clean", "moved": "moved"}
        summaries += [
            Summary("translation", list(plan.encoders), conditions={"nmt": "nmt"}),
            Summary("moved", ["clean"], column="condition", conditions=renamed, in_scores=False),
        ]
    extra = (path for test in plan.section.extra_tests.values() for path in (test.x, test.y))
    checkpoints = (path for name in plan.section.pretrained for path in files_in(name))
    return StudyPlan(
        section=study.probing,
        corpora=plan.section.corpora,
        summaries=summaries,
        systems=list(plan.encoders),
        directions=plan.pairs,
        networks=[*plan.translators(), *plan.detectors()],
        files=[plan.section.codes, *extra, *checkpoints],
        uses_links=False,
    )


def _analysis(study: Study) -> StudyPlan:
    plan, others = AnalysisPlan(study), [_smt(study), _probing(study)]
    networks = [network for other in others for network in other.networks]
    return StudyPlan(
        section=[study.analysis, study.smt, study.probing, plan.outside()],
        corpora=plan.section.corpora,
        summaries=[Summary("analysis", kinds=("scores", "tests", "remarks"))],
        # Its scores follow from all that the translations follow from.
        networks=networks if study.analysis else [],
        files=[
            *(o.file for o in plan.outside()),
            *(f for c in study.corpora.values() for own in c.trees.values() for f in own.values()),
            *aligner_files(plan.section.alignment),
            *others[0].files,
        ],
    )


PLANS: dict[str, Callable[[Study], StudyPlan]] = {
    "alignment": _alignment,
    "reordering": _reordering,
    "smt": _smt,
    "probing": _probing,
    "analysis": _analysis,
}
TARGETS = ("corpus", *PLANS, "report")


class Studies(Paths):
    """The base of the plans that go over every study."""

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.studies = {name: plan for name, make in PLANS.items() if (plan := make(study)).corpora}
        every = (network for plan in self.studies.values() for network in plan.networks)
        self.networks = list({network.folder: network for network in every}.values())
        self.model_folders: dict[str, Network] = {}
        """The networks by their paths in models/. A reorderer has one for each of its searches."""
        for network in self.networks:
            path = PurePath(network.folder).relative_to(f"{self.out}/models")
            self.model_folders[str(path)] = network
            if network.reorderer and network.reorderer.defines("rewrite"):
                self.model_folders[f"{path.parent}-constrained/{path.name}"] = network
