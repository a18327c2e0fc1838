"""The plan of the translation study, `smt`.

A `variant` is the text that a system trains on: `plain`; `preorder-N`, whose source the pointer of
seed N reordered; or `transfer`, whose target is the IL.
"""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from itertools import product
from pathlib import Path

from wordorder.config import systems
from wordorder.config.models import Architecture
from wordorder.config.sections import Smt, Study
from wordorder.config.systems import GUIDED_NEURAL, NEURAL, PAIRWISE, PREORDER, UNCHANGED, System
from wordorder.config.types import Config, plain, structure
from wordorder.metrics.labels import OrderedSet, run_label
from wordorder.nn import folder as layout
from wordorder.nn.folder import Card
from wordorder.paths import FITTED, HOLDOUT, SPLITS, Paths, Seed, Wildcards
from wordorder.plan.networks import Network
from wordorder.plan.reordering import ReorderingPlan
from wordorder.util.files import as_input


def variant_of(system: System, seed: Seed) -> str:
    if system.decoder == "transfer":
        return "transfer"
    return f"preorder-{seed}" if system.preorder else "plain"


class TranslationPlan(Paths):
    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.section, every = study.smt or Smt(), systems.smt_systems(study)
        self.systems = {system.name: system for system in every}
        self.neural = [system.name for system in every if system.is_neural]
        self.tuned = {s.tuned.name: s.tuned for s in every if not s.is_neural}
        self.with_network = [s.name for s in every if s.is_neural or s.source_model or s.reorderer]

    def networks(self) -> Iterator[Network]:
        reordering, directions = ReorderingPlan(self.study), self.directions(self.section.corpora)
        for place, seed, system in product(directions, self.study.seeds, self.systems.values()):
            if system.source_model:
                yield reordering.network("smt", *place, system.source_model, seed)
            if own := system.reorderer and system.reorderer.trained:
                yield reordering.network(self.smt_il, *place, own, seed)
            if system.is_neural:
                yield self._translator(*place, system, seed)

    def _translator(self, corpus: str, lang: str, system: System, seed: Seed) -> Network:
        source, model = self.other(corpus, lang), self.study.models[NEURAL]
        folder = self.model("smt", corpus, lang, system.name, seed)
        return Network(
            folder,
            self.profile(corpus, source),
            run_label("smt", corpus, source, lang, system.name, int(seed)),
            f"{system.name} into {lang} in {corpus}",
            model,
            structure(Architecture, model),
            Card(f"The system {system.name}, from {source} to {lang}.", source, lang),
            preorderer=system.source_model and self.model("smt", corpus, lang, PREORDER, seed),
        )

    def translator(self, w: Wildcards) -> Network:
        return self._translator(w.corpus, w.lang, self.systems[w.system], w.seed)

    def translator_text(self, w: Wildcards) -> dict[str, list[str]]:
        """Training and dev text. A reordered source comes from the pointer, not the links."""
        sources = self.variant_sources(w.corpus, w.lang, variant_of(self.systems[w.system], w.seed))
        orders = [self.file(w.corpus, w.lang, f"preorder-{w.seed}/{s}.order") for s in FITTED]
        codes = self.other(w.corpus, w.lang), w.lang
        return {
            "source": sources[:2],
            "target": self.texts(w.corpus, ["train", self.main_sets(w.corpus)[0]], w.lang),
            "subwords": [self.subwords(w.corpus, code) for code in codes],
            "order": orders if w.system == GUIDED_NEURAL else [],
        }

    def file(self, corpus: str, lang: str, name: str) -> str:
        return f"{self.out}/smt/{corpus}/{lang}/{name}"

    def weights(self, corpus: str, lang: str, system: str, seed: Seed) -> dict[str, str]:
        folder = self.trained(self.model("smt", corpus, lang, system, seed))
        return {"tuned": f"{folder}/weights.txt", "history": f"{folder}/tuning.tsv"}

    def variant_sources(self, corpus: str, lang: str, variant: str) -> list[str]:
        """The source's training split, dev set and main test set, as a variant has them."""
        if variant in ("plain", "transfer"):
            return self.sources(corpus, ["train", *self.main_sets(corpus)], lang)
        return [self.file(corpus, lang, f"{variant}/{split}.source") for split in SPLITS]

    def aligned_text(self, w: Wildcards) -> dict[str, str]:
        permuted = self.file(w.corpus, w.lang, f"{w.variant}/train.links")
        target = partial(self.il, study=self.smt_il) if w.variant == "transfer" else self.text
        return {
            "source": self.variant_sources(w.corpus, w.lang, w.variant)[0],
            "target": target(w.corpus, "train", w.lang),
            "links": self.links(w.corpus, "train") if w.variant == "plain" else permuted,
        }

    def table_settings(self, w: Wildcards) -> Config:
        """Links that were moved along with one side's words have that side first."""
        flip = self.flipped(w.corpus, w.lang) if w.variant == "plain" else w.variant == "transfer"
        return plain(settings=self.section.phrases, flip=flip)

    def arpa(self, w: Wildcards) -> str:
        given = self.section.language_model.arpa.get(w.lang)
        return as_input(given) if given else self.file(w.corpus, w.lang, "lm.arpa")

    def language_model_texts(self, w: Wildcards) -> list[str]:
        extra = ["monolingual"] if w.lang in self.section.language_model.text else []
        return self.texts(w.corpus, ["train", *extra], w.lang)

    def _engine_inputs(self, w: Wildcards, system: System) -> dict[str, str]:
        variant = variant_of(system, w.seed)
        language_model = "transfer/lm" if variant == "transfer" else "lm"
        return {
            "table": self.file(w.corpus, w.lang, f"{variant}/table"),
            "language_model": self.file(w.corpus, w.lang, language_model),
        }

    def _engine_settings(self, system: System) -> Config:
        order_cost = self.section.order_cost if system.source_model == PAIRWISE else None
        return plain(search=system.search(self.section), order_cost=order_cost)

    def tuning_inputs(self, w: Wildcards) -> dict[str, str]:
        system = self.tuned[w.system]
        source = self.variant_sources(w.corpus, w.lang, variant_of(system, w.seed))[1]
        reference = self.text(w.corpus, self.main_sets(w.corpus)[0], w.lang)
        if system.decoder == "transfer":  # Only the hold-out has links, and so an IL.
            (source,) = self.sources(w.corpus, ["dev"], w.lang)
            reference = self.il(w.corpus, "dev", w.lang, self.smt_il)
        return self._engine_inputs(w, system) | {"source": source, "reference": reference}

    def tuning_settings(self, w: Wildcards) -> Config:
        engine = self._engine_settings(self.tuned[w.system])
        return plain(tuning=self.section.tuning, seed=int(w.seed)) | engine

    def system_parts(self, w: Wildcards) -> dict[str, str]:
        system, source = self.systems[w.system], self.other(w.corpus, w.lang)
        engine = self._engine_inputs(w, system)
        weights = self.weights(w.corpus, w.lang, system.tuned.name, w.seed)
        parts = {
            layout.PHRASE_TABLE: engine["table"],
            layout.LANGUAGE_MODEL: engine["language_model"],
            **{Path(file).name: file for file in weights.values()},
            layout.TEXT: self.pipeline(w.corpus, source),
            layout.PROFILE: self.profile(w.corpus, source),
            layout.TARGET_TEXT: self.pipeline(w.corpus, w.lang),
        }
        if name := system.source_model:
            role = "preorderer" if system.preorder else "guide"
            parts[role] = self.model("smt", w.corpus, w.lang, name, w.seed)
        if after := system.reorderer:
            parts["reorderer"] = self.model(self.smt_il, w.corpus, w.lang, after.name, w.seed)
        return parts

    def system_settings(self, w: Wildcards) -> Config:
        system, source = self.systems[w.system], self.other(w.corpus, w.lang)
        about = f"The phrase-based system {w.system}, from {source} to {w.lang}."
        card = {"kind": layout.PHRASE_BASED, **asdict(Card(about, source, w.lang))}
        constrained = not (after := system.reorderer) or after.constrained or after.with_lm
        description = card | self._engine_settings(system) | {"constrained": constrained}
        return plain(description=description, contents=self.system_parts(w))

    def search_files(self, w: Wildcards) -> list[Path]:
        system = self.systems[w.system]
        name = system.reorderer.name if system.reorderer else system.source_model
        return ReorderingPlan(self.study).search_files(name) if name else []

    def moses_files(self) -> list[str]:
        grid = product(self.directions(self.section.corpora), self.tuned.values(), self.study.seeds)
        return [self.file(*to, f"{variant_of(s, seed)}/phrase-table.gz") for to, s, seed in grid]

    def linked_sets(self, corpus: str, lang: str) -> dict[str, tuple[str, str]]:
        """The source's texts whose order in `lang` is known, each with the links that give it."""
        source, flip = self.other(corpus, lang), not self.flipped(corpus, lang)
        sets = {s: (self.text(corpus, s, source), self.links(corpus, s)) for s in HOLDOUT}
        if self.corpora[corpus].gold:
            side = "source" if flip else "target"
            sets["gold"] = self.gold(corpus, side), self.gold(corpus, "human.links")
        return sets

    def ordered_sets(self) -> Iterator[OrderedSet]:
        """Each linked set with all that is scored on it. The unchanged source is the baseline."""
        runs = list(product(systems.source_models(self.study), self.study.seeds))
        for corpus, lang in self.directions(self.section.corpora):
            place = "smt", corpus, self.other(corpus, lang), lang
            folders = [self.predictions(self.model("smt", corpus, lang, *run)) for run in runs]
            for name, (text, links) in self.linked_sets(corpus, lang).items():
                labels = [run_label(*place, *run, name) for run in [(UNCHANGED, None), *runs]]
                orders = [None, *(f"{folder}/{name}.order" for folder in folders)]
                yield OrderedSet(text, links, not self.flipped(corpus, lang), labels, orders)

    def order_inputs(self) -> dict[str, list[str]]:
        sets = list(self.ordered_sets())
        return {
            "texts": [each.text for each in sets],
            "links": [each.links for each in sets],
            "predictions": [str(Path(f).parent) for each in sets for f in each.orders if f],
        }
