"""The plan of the reorderers, whichever study asks for them."""

from pathlib import Path

from wordorder.components import REORDERERS, Component
from wordorder.config.models import Architecture
from wordorder.config.sections import Study
from wordorder.config.systems import LM, PAIRWISE, PREORDER, all_reorderers
from wordorder.config.types import structure
from wordorder.metrics.labels import run_label
from wordorder.nn.folder import Card
from wordorder.paths import FITTED, Paths, Seed, Wildcards, checkpoint_key, env
from wordorder.plan.networks import Network
from wordorder.util.files import files_in
from wordorder.util.language_codes import base

Inputs = dict[str, str | list[str]]

SOURCE_MODELS = {PREORDER: "pointer", PAIRWISE: "pairwise"}
"""The networks that order a source for translation, each with its component."""


class ReorderingPlan(Paths):
    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.systems = {system.name: system for system in all_reorderers(study)}
        self.with_lm = [name for name, system in self.systems.items() if system.with_lm]
        names = [model.pretrained for model in study.models.values()]
        names += study.reordering.lm.values() if study.reordering else []
        self.checkpoints = {checkpoint_key(name): name for name in filter(None, names)}
        """Each Hugging Face checkpoint that a reorderer may need, under the name of its files."""
        self.env = env("hf" if self.checkpoints else "torch")

    def checkpoint_files(self) -> list[str]:
        return [file for name in self.checkpoints.values() for file in files_in(name)]

    def component(self, name: str) -> Component:
        """A model folder goes by its system's name, and a trained network by its component's."""
        for system in self.systems.values():
            if system.network and name in (system.name, system.network.name):
                return system.network
        return REORDERERS.find(SOURCE_MODELS[name])

    def search_files(self, name: str) -> list[Path]:
        names = "Network", "search", "rewrite", "precedence", "scorer"
        return [] if name == LM else self.component(name).files(*names)

    def examples_env(self, w: Wildcards) -> str:
        """A user's component may import torch in the file that defines its examples."""
        return env("text" if self.component(w.system).is_built_in else "torch")

    def data(self, study: str, corpus: str, lang: str, system: str) -> Inputs:
        """A reorderer's training inputs. It reads `lang` as IL, or in `smt` as real text."""
        examples = self.examples(f"{study}/{corpus}/{lang}/{system}")
        form = "text" if study == "smt" else study
        inputs: Inputs = {**examples, "subwords": self.subwords(corpus, lang)}
        if name := self.study.models[self.component(system).name].pretrained:
            key = checkpoint_key(name)
            inputs["checkpoint"] = self.pinned(key)
            inputs["states"] = self.states(corpus, lang, form, key)
        return inputs

    def states(self, corpus: str, lang: str, form: str, key: str) -> list[str]:
        """A checkpoint's states for the real text, or for the IL."""
        return [self.interim(corpus, f"states/{key}/{form}/{split}.{lang}.npy") for split in FITTED]

    def states_texts(self, w: Wildcards) -> list[str]:
        if w.form == "text":
            return self.texts(w.corpus, FITTED, w.lang)
        return [self.il(w.corpus, split, w.lang, w.form) for split in FITTED]

    def lm_inputs(self, w: Wildcards) -> Inputs:
        chosen = self.study.reordering.lm if self.study.reordering else {}
        name = chosen.get(w.lang) or chosen.get(base(w.lang))
        model = self.pinned(checkpoint_key(name)) if name else self.ngrams(w.corpus, w.lang)
        own = self.systems[w.system].trained
        return {
            "language_model": model,
            "pipeline": self.pipeline(w.corpus, w.lang),
            "profile": self.profile(w.corpus, w.lang),
            "reorderer": self.model(w.task, w.corpus, w.lang, own, w.seed) if own else [],
            "il": self.il(w.corpus, "dev", w.lang, w.task),
            "reference": self.text(w.corpus, "dev", w.lang),
        }

    def ngrams(self, corpus: str, lang: str) -> str:
        return self.interim(corpus, f"lm/{lang}/packed")

    def lm_card(self, w: Wildcards) -> Card:
        about = f"The system {w.system}, which restores the order of {w.lang} words."
        return Card(about, w.lang, w.lang)

    def network(self, study: str, corpus: str, lang: str, system: str, seed: Seed) -> Network:
        """A network that restores the order of `lang` or, in `smt`, puts the source into it."""
        component, other = self.component(system), self.other(corpus, lang)
        given = "shuffled" if self.study.il.key == "random" else f"in {other} order"
        name, reads, title = component.name, lang, f"{component.name} for {lang}"
        about = f"A {name} that restores the order of {lang} words, given {given}."
        if study == "smt":
            kind = "pointer" if system == PREORDER else "pairwise model"
            name, reads, title = system, other, f"{kind} that preorders {other}"
            about = f"A {kind} that puts {other} sentences into the order of {lang}."
        folder = self.model(study, corpus, lang, name, seed)
        model = self.study.models[component.name]
        return Network(
            folder,
            self.profile(corpus, reads),
            run_label(study, corpus, reads, reads, name, int(seed)),
            f"{title} in {corpus}",
            model,
            structure(Architecture, model),
            Card(about, reads, reads),
            component,
            facts={"bracketing": "nested swaps"} if component.name == PAIRWISE else {},
        )

    def reorderer(self, w: Wildcards) -> Network:
        return self.network(w.task, w.corpus, w.lang, w.system, w.seed)

    def preorderer(self, w: Wildcards) -> Network:
        return self.network("smt", w.corpus, w.lang, w.system, w.seed)

    def preorderer_data(self, w: Wildcards) -> Inputs:
        """The pointer learns from the IL, and the pairwise model from the links themselves."""
        source = self.other(w.corpus, w.lang)
        is_pointer = w.system == PREORDER
        name = f"{self.smt_il}/{w.corpus}/{source}" if is_pointer else f"smt/{w.corpus}/{w.lang}"
        return self.data("smt", w.corpus, source, w.system) | self.examples(f"{name}/{w.system}")
