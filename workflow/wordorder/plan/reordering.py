"""The plan of the reorderers, whichever study asks for them."""

from functools import cached_property
from pathlib import Path

from wordorder.components import REORDERERS, Component
from wordorder.config.models import Architecture
from wordorder.config.systems import PAIRWISE, PREORDER, Reorderer, all_reorderers
from wordorder.config.typed import structure
from wordorder.metrics.labels import run_label
from wordorder.nn.card import Card
from wordorder.plan.code import env
from wordorder.plan.networks import Network
from wordorder.plan.paths import Paths, Seed, Wildcards

SOURCE_MODELS = {PREORDER: "pointer", PAIRWISE: "pairwise"}
"""The networks that order a source for translation, each with its component."""


class ReorderingPlan(Paths):
    @cached_property
    def systems(self) -> dict[str, Reorderer]:
        return {system.name: system for system in all_reorderers(self.study)}

    def component(self, name: str) -> Component:
        """A model folder goes by its system's name, and a trained network by its component's."""
        for system in self.systems.values():
            if name in (system.name, system.network.name):
                return system.network
        return REORDERERS.find(SOURCE_MODELS[name])

    def search_files(self, name: str) -> list[Path]:
        return self.component(name).files("Network", "search", "rewrite", "precedence")

    def examples_env(self, w: Wildcards) -> str:
        """A component of one file has its network beside its examples."""
        return env("text" if self.component(w.system).is_built_in else "torch")

    def data(self, corpus: str, lang: str, system: str) -> dict[str, str]:
        """What a network that reads `lang` trains on."""
        examples = self.examples(f"reordering/{corpus}/{lang}/{system}")
        return examples | {"subwords": self.subwords(corpus, lang)}

    def network(self, study: str, corpus: str, lang: str, system: str, seed: Seed) -> Network:
        """A network that restores the order of `lang` or, in `smt`, puts the source into it."""
        component, other = self.component(system), self.other(corpus, lang)
        name, reads, title = component.name, lang, f"{component.name} for {lang}"
        about = f"A {name} that restores the order of {lang} words, given in {other} order."
        if study == "smt":
            kind = "pointer" if system == PREORDER else "pairwise model"
            name, reads, title = system, other, f"{kind} that preorders {other}"
            about = f"A {kind} that puts {other} sentences into the order of {lang}."
        folder, model = (
            self.model(study, corpus, lang, name, seed),
            self.study.models[component.name],
        )
        return Network(
            folder,
            self.trained(folder),
            self.profile(corpus, reads),
            run_label(study, corpus, reads, reads, name, int(seed)),
            f"{title} in {corpus}",
            model,
            structure(Architecture, model),
            Card(about, reads, reads),
            component,
        )

    def reorderer(self, w: Wildcards) -> Network:
        return self.network("reordering", w.corpus, w.lang, w.system, w.seed)

    def preorderer(self, w: Wildcards) -> Network:
        return self.network("smt", w.corpus, w.lang, w.system, w.seed)

    def preorderer_data(self, w: Wildcards) -> dict[str, str]:
        """The pointer learns from the IL, and the pairwise model from the links themselves."""
        data = self.data(w.corpus, self.other(w.corpus, w.lang), w.system)
        if w.system == PAIRWISE:
            data |= self.examples(f"smt/{w.corpus}/{w.lang}/{PAIRWISE}")
        return data
