"""The plan of the analysis study. A job takes one test set in one direction."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from wordorder.analysis.linked import REFERENCE, distinct
from wordorder.config.sections import Analysis, Output
from wordorder.config.types import Config, plain
from wordorder.metrics.labels import Analysed, Label, run_label
from wordorder.paths import Paths, Wildcards
from wordorder.plan.probing import ProbingPlan
from wordorder.plan.translation import TranslationPlan
from wordorder.util.files import users_inputs

Place = tuple[str, str, str]
"""A corpus, the language that is written, and a test set."""


class AnalysisPlan(Paths):
    @property
    def section(self) -> Analysis:
        return self.study.analysis or Analysis()

    def folder(self, corpus: str, lang: str, split: str) -> str:
        return f"{self.out}/analysis/{corpus}/{lang}/{split}"

    def outside(self) -> list[Output]:
        return [output for output in self.study.outputs if output.study != "reordering"]

    def _own(self, corpus: str, lang: str) -> Iterator[tuple[str, int, str]]:
        """Yield each of the study's translators, with its seed and its folder of predictions."""
        smt, probing = TranslationPlan(self.study), ProbingPlan(self.study)
        systems = [("smt", name) for name in smt.systems if corpus in smt.section.corpora]
        systems += [("probing", n) for n in probing.encoders if (corpus, lang) in probing.pairs]
        for (study, name), seed in product(systems, self.study.seeds):
            yield name, seed, self.predictions(self.model(study, corpus, lang, name, seed))

    def _translations(self, corpus: str, lang: str, split: str) -> list[tuple[Analysed, Label]]:
        more = self.corpora[corpus].more_references(split, lang)
        found: list[tuple[Analysed, int | None]] = [(Analysed(REFERENCE, None), None)]
        found += [(Analysed(REFERENCE, file, outside=True), None) for file in more]
        found += [(Analysed(n, f"{f}/{split}.detok.txt"), s) for n, s, f in self._own(corpus, lang)]
        outputs = {
            (o.name, o.file): Analysed(o.name, o.file, True, o.tokenized, o.encoding)
            for o in self.outside()
            if (*self.study.test_set_of(o), o.language) == (corpus, split, lang)
        }
        found += [(each, None) for each in outputs.values()]
        several = len(self.study.seeds) > 1
        names = [f"{t.name}, seed {s}" if several and s is not None else t.name for t, s in found]
        place = "analysis", corpus, self.other(corpus, lang), lang
        labelled: list[tuple[Analysed, Label]] = []
        for (each, seed), name in zip(found, distinct(names), strict=True):
            label = run_label(*place, name if seed is None else each.name, seed, split)
            labelled.append((replace(each, name=name), label))
        return labelled

    def places(self) -> Iterator[Place]:
        """A test set that nothing has translated is analysed from its corpus's first language."""
        for corpus in self.section.corpora:
            for split in self.corpora[corpus].test_sets:
                codes = self.languages(corpus)
                written = [lang for lang in codes if self._translations(corpus, lang, split)[1:]]
                yield from ((corpus, lang, split) for lang in written or codes[1:])

    def tables(self, name: str) -> list[str]:
        return [f"{self.folder(*place)}/{name}" for place in self.places()]

    def inputs(self, w: Wildcards) -> dict[str, str | list[str]]:
        translations = self._translations(w.corpus, w.lang, w.split)
        has_text = self.section.alignment.learns and self.corpora[w.corpus].train
        codes = [self.other(w.corpus, w.lang), w.lang] if has_text else []
        raw = "split/test.raw.tsv" if w.split == "test" else f"raw/{w.split}.tsv"
        corpus, source = self.corpora[w.corpus], self.other(w.corpus, w.lang)
        trees = (t for name, t in corpus.trees.items() if corpus.evaluation_set(name) == w.split)
        return {
            "trees": users_inputs(each.get(source) for each in trees),
            "rows": self.interim(w.corpus, raw),
            "predictions": [folder for *_, folder in self._own(w.corpus, w.lang)],
            "outside": users_inputs(each.file for each, _ in translations if each.outside),
            "training": [self.text(w.corpus, "train", code) for code in codes],
            "checkpoint": self.aligner_inputs(self.section.alignment),
        }

    def link_settings(self, w: Wildcards) -> Config:
        source = self.other(w.corpus, w.lang)
        return plain(
            column=self.languages(w.corpus).index(source),
            languages=[self.study.language(source), self.study.language(w.lang)],
            translations=[each for each, _ in self._translations(w.corpus, w.lang, w.split)],
            settings=self.section.alignment,
            # Outside the job's output, which Snakemake deletes before each run.
            cache=self.interim(w.corpus, f"analysis-cache/{w.split}.{w.lang}"),
        )

    def settings(self, w: Wildcards) -> Config:
        translations = self._translations(w.corpus, w.lang, w.split)
        labels = {each.name: label for each, label in translations}
        return plain(labels=labels, resamples=self.study.resamples)
