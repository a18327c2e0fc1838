"""The plan of the probing study.

The source is always the probed language, and the first corpus supplies the WRD instances.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from wordorder.config.models import Architecture, ModelSettings
from wordorder.config.sections import Instances, Probing, Study
from wordorder.config.systems import CHANCE, NGRAM, probed_encoders
from wordorder.config.types import Config, plain, structure
from wordorder.metrics.labels import run_label
from wordorder.nn.folder import Card
from wordorder.paths import Paths, Seed, Wildcards, env
from wordorder.plan.networks import Network

SIDES = ["source", "target"]


class ProbingPlan(Paths):
    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.section = study.probing or Probing(instances=Instances(1, 1, 1), language="none")
        self.first, self.language = next(iter(self.section.corpora), "none"), self.section.language
        translated = self.section.corpora if "nmt" in self.section.conditions else []
        parallel = (corpus for corpus in translated if self.languages(corpus)[1:])
        self.pairs = [(corpus, self.other(corpus, self.language)) for corpus in parallel]
        """The corpora that get translation models, each with its target language."""
        self.extra_sets = [f"extra-{name}" for name in self.section.extra_tests]
        own_sets = self.corpora[self.first].evaluation_sets if study.probing else []
        self.sets = [*own_sets, *self.extra_sets]
        """Those of WRD: dev first, and then the test sets."""
        self.encoders = {encoder.name: encoder.reference for encoder in probed_encoders(study)}
        folder = f"{self.out}/predictions/probing/{self.first}"
        self.ngram_predictions = f"{folder}/{self.language}/{NGRAM}"

    def side(self, corpus: str, split: str, side: str) -> str:
        return self.interim(corpus, f"probing/{split}.{side}")

    def side_language(self, corpus: str, side: str) -> str:
        return self.language if side == "source" else self.other(corpus, self.language)

    def _sides(self, corpus: str) -> list[str]:
        return SIDES[: len(self.languages(corpus))]

    def _truecaser(self, corpus: str, side: str) -> str:
        owner = self.first if side == "source" else corpus
        return self.truecaser(owner, self.side_language(corpus, side))

    def instance_files(self, sets: list[str], suffix: str = "s") -> dict[str, list[str]]:
        return {kind + suffix: [self.instances(name, kind) for name in sets] for kind in "xy"}

    def text_inputs(self, w: Wildcards) -> dict[str, str | list[str]]:
        # The first corpus was cleared of its own dev and test sentences when it was split.
        others = self.main_sets(self.first) if w.split == "train" and w.corpus != self.first else []
        return {
            "rows": self.rows(w.corpus, w.split),
            "truecasers": [self._truecaser(w.corpus, side) for side in self._sides(w.corpus)],
            "held_out": [self.rows(self.first, split) for split in others],
            **self.instance_files(self.extra_sets if w.split == "train" else []),
        }

    def text_settings(self, w: Wildcards) -> Config:
        codes = (self.side_language(w.corpus, side) for side in self._sides(w.corpus))
        return plain(
            languages=list(map(self.study.language, codes)),
            column=self.languages(w.corpus).index(self.language),
            remove_overlap=self.study.text.remove_overlap,
        )

    def _sharing(self, corpus: str, side: str) -> tuple[str, list[str]]:
        """Name the corpus whose subwords a side has, and the sides that these are learnt from."""
        if self.section.unit == "piece" and corpus != self.first:
            return (corpus, [side]) if side == "target" else (self.first, self._sides(self.first))
        return corpus, self._sides(corpus)

    def codes(self, corpus: str, side: str) -> str:
        owner, shared = self._sharing(corpus, side)
        imported = owner == self.first and self.section.codes
        return self.side(owner, "imported" if imported else "+".join(shared), "codes")

    @property
    def unit_codes(self) -> list[str]:
        """The codes that cut the probed text into pieces, if it is pieces that are moved."""
        return [self.codes(self.first, "source")] if self.section.unit == "piece" else []

    def side_subwords(self, corpus: str, side: str) -> str:
        return f"{self.out}/subwords/{self._sharing(corpus, side)[0]}/probing/{side}"

    def subwords_inputs(self, w: Wildcards) -> dict[str, str | list[str]]:
        return {
            "truecaser": self._truecaser(w.corpus, w.side),
            "conventions": self.conventions(w.corpus, self.side_language(w.corpus, w.side)),
            "codes": self.codes(w.corpus, w.side),
            "texts": [self.side(w.corpus, "train", s) for s in self._sharing(w.corpus, w.side)[1]],
        }

    def sampling_settings(self, w: Wildcards) -> Config:
        counts = self.section.instances
        return plain(
            count={"train": counts.train, self.sets[0]: counts.dev}.get(w.split, counts.test),
            language=self.study.language(self.language),
            max_tokens=self.study.text.max_tokens,
            seed=f"{self.study.data_seed} {w.split}",
        )

    def parallel_text(self, w: Wildcards) -> dict[str, list[str]]:
        splits = "train", self.main_sets(w.corpus)[0]
        return {side: [self.side(w.corpus, split, side) for split in splits] for side in SIDES}

    def translated_sets(self, corpus: str) -> list[str]:
        return [*self.corpora[corpus].evaluation_sets, f"moved-{self.main_sets(corpus)[0]}"]

    def _config(self, model: ModelSettings, system: str) -> Architecture:
        return replace(structure(Architecture, model), encoder=self.encoders[system])

    def _translator(self, corpus: str, system: str, seed: Seed) -> Network:
        source, target = self.language, self.other(corpus, self.language)
        about = f"A neural translator from {source} to {target}, with the encoder {system}."
        folder = self.model("probing", corpus, target, system, seed)
        return Network(
            folder,
            self.profile(corpus, source),
            run_label("probing", corpus, source, target, system, int(seed), None, "nmt"),
            f"{system} translator into {target} in {corpus}",
            self.study.models["translation"],
            self._config(self.study.models["translation"], system),
            Card(about, source, target),
        )

    def _detector(self, corpus: str, system: str, condition: str, seed: Seed) -> Network:
        lang, models, config = self.language, self.study.models, None
        if system not in self.section.checkpoints:
            config = self._config(models["wrd" if condition == "wrd" else "translation"], system)
        if config and condition == "untrained":
            # The control for a translation model's encoder has its size, and no dropout.
            config = replace(
                config, dropout=0.0, attention_dropout=0.0, word_dropout=0.0, label_smoothing=0.0
            )
        name = self.section.checkpoints.get(system, system)
        about = f"A detector of moved words in {lang}, on the encoder {name} ({condition})."
        folder = self.model("probing", corpus, lang, f"{system}/{condition}", seed)
        return Network(
            folder,
            self.profile(self.first, lang),
            run_label("probing", corpus, lang, lang, name, int(seed), None, condition),
            f"detector on {name} ({condition}) in {corpus}",
            models["wrd" if condition == "wrd" else "probe"],
            config,
            Card(about, lang, None),
            facts={"unit": self.section.unit, "layer": self.section.layer},
            pipeline=None if config else self.pipeline(self.first, lang),
        )

    def translator(self, w: Wildcards) -> Network:
        return self._translator(w.corpus, w.system, w.seed)

    def detector(self, w: Wildcards) -> Network:
        return self._detector(w.corpus, w.system, w.condition, w.seed)

    def translators(self) -> list[Network]:
        grid = product(self.pairs, self.encoders, self.study.seeds)
        return [self._translator(corpus, system, seed) for (corpus, _), system, seed in grid]

    def detectors(self) -> Iterator[Network]:
        for condition in self.section.conditions:
            corpora = [corpus for corpus, _ in self.pairs] if condition == "nmt" else [self.first]
            grid = product(corpora, self.encoders, [condition])
            if condition == "pretrained":
                grid = product(corpora, self.section.checkpoints, ["pretrained", "untrained"])
            yield from (self._detector(*key, seed) for key in grid for seed in self.study.seeds)

    def runs(self) -> list[Config]:
        """Label what the WRD tables score: chance, and then each detector."""
        chance = run_label("probing", self.first, self.language, self.language, CHANCE, None)
        return [chance, *(network.label for network in self.detectors())]

    def coded(self) -> list[Network]:
        """The detectors whose encoders get a code length."""
        wanted = self.detectors() if "codelength" in self.section.controls else ()
        return [network for network in wanted if network.label["condition"] != "wrd"]

    def bits(self, detector: str) -> str:
        return f"{self.predictions(detector)}.bits.npy"

    def detector_examples(self, w: Wildcards) -> dict[str, str]:
        if w.system in self.section.checkpoints:
            return self.examples(f"pretrained/{w.system}")
        return self.examples(f"wrd/{self._sharing(w.corpus, 'source')[0]}")

    def detector_inputs(self, w: Wildcards) -> dict[str, str]:
        examples = self.detector_examples(w)
        if w.system in self.section.checkpoints:
            return examples | {"checkpoint": self.interim("pretrained", w.system)}
        if w.condition == "nmt":
            return examples | {"translator": self.translator(w).trained}
        return examples | {"subwords": self.side_subwords(self.first, "source")}

    def detector_settings(self, w: Wildcards) -> Config:
        network = self.detector(w)
        return network.settings(condition=w.condition, dropout=network.model.dropout)

    def env(self, w: Wildcards) -> str:
        return env("hf" if w.system in self.section.checkpoints else "torch")
