"""The systems that a study compares, as values. Only this module parses their names."""

from dataclasses import dataclass, replace

from wordorder.components import ENCODERS, REORDERERS, Component, is_path
from wordorder.config.sections import Search, Smt, Study
from wordorder.errors import UserError, suggestion

LM = "lm"
_CONSTRAINED = "-constrained"
NEURAL, GUIDED_NEURAL = "neural", "guided-neural"
_DECODERS = ("lexicalized", "lexicalized-wide", "monotone", "guided", NEURAL, GUIDED_NEURAL)
_AFTER_PREORDERING = ("lexicalized", "lexicalized-wide", "monotone", NEURAL)
_BEFORE_REORDERING = ("monotone", "transfer")

PREORDER, PAIRWISE = "preorder", "pairwise"
"""The models that order the source: a pointer, and the guide of the decoder."""
UNCHANGED = "unchanged"
"""The baseline for those two models: the source in its own order."""
CHANCE, NGRAM = "chance", "ngram"
"""The baselines of probing."""


@dataclass(frozen=True)
class Reorderer:
    """A network and the way in which it is searched, or with no network a language model alone."""

    network: Component | None
    constrained: bool = True
    """Whether every output of the network alone is a permutation of the input."""
    with_lm: bool = False
    """Whether a language model takes part in the search, which then always permutes."""

    @property
    def trained(self) -> str:
        """The name of the same system without its language model, or "" if there is none."""
        has_free_search = self.network and self.constrained and self.network.defines("rewrite")
        return self.network.name + _CONSTRAINED * bool(has_free_search) if self.network else ""

    @property
    def name(self) -> str:
        return "+".join(filter(None, [self.trained, LM * self.with_lm]))


@dataclass(frozen=True)
class System:
    """A translation system: an engine, with any networks before and after it."""

    decoder: str
    preorder: bool = False
    """Whether a pointer reorders the source first."""
    reorderer: Reorderer | None = None
    """What reorders the decoder's output."""

    @property
    def name(self) -> str:
        before = "preorder+" if self.preorder else ""
        return before + self.decoder + (f"+{self.reorderer.name}" if self.reorderer else "")

    @property
    def is_neural(self) -> bool:
        return self.decoder in (NEURAL, GUIDED_NEURAL)

    @property
    def tuned(self) -> "System":
        """The system whose weights this one has."""
        return replace(self, reorderer=None)

    @property
    def source_model(self) -> str | None:
        """The model that orders the source for this system, if any."""
        guides = {"guided": PAIRWISE, GUIDED_NEURAL: PREORDER}
        return PREORDER if self.preorder else guides.get(self.decoder)

    def search(self, smt: Smt) -> Search:
        limits = dict.fromkeys(["lexicalized-wide", "guided"], smt.wide_limit)
        limits["lexicalized"] = smt.search.distortion_limit
        return replace(smt.search, distortion_limit=limits.get(self.decoder, 0))


def reorderer(reference: str, others: list[str]) -> Reorderer:
    """Read a reorderer's name or path. A name may also refer to a path among `others`."""
    if reference == LM:
        return Reorderer(None, with_lm=True)
    if reference.endswith(f"+{LM}"):
        return replace(reorderer(reference.removesuffix(f"+{LM}"), others), with_lm=True)
    others = [other.removesuffix(f"+{LM}") for other in others]
    paths = {REORDERERS.find(path).name: path for path in others if is_path(path)}
    whole = reference in paths or reference in REORDERERS.built_in
    stem = reference if whole else reference.removesuffix(_CONSTRAINED)
    network = REORDERERS.find(paths.get(stem, stem))
    if stem != reference and not network.defines("rewrite"):
        raise UserError(f"'{stem}' only ever permutes, so write it without '{_CONSTRAINED}'.")
    return Reorderer(network, stem != reference or not network.defines("rewrite"))


def smt_system(reference: str, reorderers: list[str]) -> System:
    first, _, second = reference.partition("+")
    if reference in _DECODERS:
        return System(reference)
    if first == PREORDER and second in _AFTER_PREORDERING:
        return System(second, preorder=True)
    if first in _BEFORE_REORDERING and second:
        return System(first, reorderer=reorderer(second, reorderers))
    known = [*_DECODERS, *(f"preorder+{name}" for name in _AFTER_PREORDERING)]
    known += [f"{first}+{name}" for first in _BEFORE_REORDERING for name in REORDERERS.built_in]
    raise UserError(f"There is no system '{reference}'. {suggestion(reference, known)}")


def reordering_systems(study: Study) -> list[Reorderer]:
    references = study.reordering.systems if study.reordering else []
    return [reorderer(reference, references) for reference in references]


def smt_systems(study: Study) -> list[System]:
    reorderers = study.reordering.systems if study.reordering else []
    return [smt_system(name, reorderers) for name in (study.smt.systems if study.smt else [])]


def source_models(study: Study) -> list[str]:
    return list(dict.fromkeys(filter(None, (s.source_model for s in smt_systems(study)))))


def all_reorderers(study: Study) -> list[Reorderer]:
    """List the systems that reorder in both studies, and those on which the `+lm` ones build."""
    named = [*reordering_systems(study), *(s.reorderer for s in smt_systems(study) if s.reorderer)]
    return list(dict.fromkeys([*(replace(s, with_lm=False) for s in named if s.network), *named]))


def reordering_networks(study: Study) -> list[Component]:
    return list(dict.fromkeys(s.network for s in all_reorderers(study) if s.network))


def probed_encoders(study: Study) -> list[Component]:
    return [ENCODERS.find(name) for name in (study.probing.encoders if study.probing else [])]


def users_components(study: Study) -> dict[str, str]:
    """Map the title of each encoder and reorderer that the config names by path to that path."""
    named = [*probed_encoders(study), *reordering_networks(study)]
    named += [ENCODERS.find(model.encoder) for model in study.models.values()]
    return {each.title: each.reference for each in named if not each.is_built_in}
