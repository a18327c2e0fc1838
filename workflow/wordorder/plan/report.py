"""The plan of the report: the counts that it tabulates, and the files of its examples."""

from itertools import product

from wordorder.config.types import Config
from wordorder.plan.corpus import CorpusPlan
from wordorder.plan.probing import ProbingPlan
from wordorder.plan.scoring import ScoringPlan
from wordorder.report.samples import Samples, TextSample, WrdSample

DESCRIBED = ("corpus", "il", "models", "training", "inputs", "signatures")


class ReportPlan(ScoringPlan):
    def _directions(self, study: str) -> list[tuple[str, str]]:
        return self.studies[study].directions if study in self.studies else []

    def corpus_counts(self) -> dict[str, Config]:
        """Say what each file of line counts is about."""
        counts, probing = {}, ProbingPlan(self.study)
        for name, corpus in self.corpora.items():
            if not corpus.train:
                continue
            counts[self.text(name, "stats", "json")] = name, "corpus"
            for test in corpus.tests:
                counts[self.interim(name, f"overlap/{test}.json")] = name, f"test {test}"
        for name, lang in self._directions("smt"):
            if f"monolingual-{lang}" in CorpusPlan(self.study).parts(name):
                counts[self.text(name, "monolingual", f"{lang}.json")] = name, f"monolingual {lang}"
        if self.study.probing:
            for name in probing.first, *dict(probing.pairs):
                counts[probing.side(name, "train", "json")] = name, "probing train"
            for split in "train", *self.corpora[probing.first].evaluation_sets:
                counts[probing.instances(split, "json")] = probing.first, f"WRD {split}"
        return {path: {"corpus": name, "text": text} for path, (name, text) in counts.items()}

    def il_counts(self) -> dict[str, Config]:
        return {
            self.il(name, split, f"{lang}.json"): {"corpus": name, "language": lang, "split": split}
            for (name, lang), split in product(self._directions("reordering"), ["train", "test"])
        }

    def input_files(self) -> list[str]:
        files = [f for name in self.corpora for f in CorpusPlan(self.study).source_files(name)]
        return list(dict.fromkeys(files + [f for s in self.studies for f in self.users_files(s)]))

    def _outputs(self, study: str, corpus: str, lang: str, file: str) -> dict[str, str]:
        seed, systems = self.study.seeds[0], self.studies[study].systems
        models = {name: self.model(study, corpus, lang, name, seed) for name in systems}
        return {name: f"{self.predictions(model)}/{file}" for name, model in models.items()}

    def samples(self) -> Samples:
        """The tables of scores depend on all these files, so the page need not name them."""
        samples, probing = Samples(), ProbingPlan(self.study)
        for corpus, lang in self._directions("reordering"):
            source = self.text(corpus, "test", self.other(corpus, lang))
            target = self.text(corpus, "test", lang)
            links = self.links(corpus, "test") if self.languages(corpus)[1:] else ""
            il = self.il(corpus, "test", lang)
            outputs = self._outputs("reordering", corpus, lang, "test.txt")
            flip = self.flipped(corpus, lang)
            sample = TextSample(corpus, lang, source, target, outputs, links, flip, il)
            samples.reordering.append(sample)
        for corpus, lang in self._directions("smt"):
            test = self.main_sets(corpus)[1]
            source = self.raw_text(corpus, test, self.other(corpus, lang))
            target = self.raw_text(corpus, test, lang)
            outputs = self._outputs("smt", corpus, lang, f"{test}.detok.txt")
            samples.translation.append(TextSample(corpus, lang, source, target, outputs))
        for network in probing.detectors():
            x, y = (probing.instances(probing.sets[1], extension) for extension in "xy")
            samples.wrd.append(WrdSample(network.label, x, y, self.predictions(network.folder)))
        return samples
