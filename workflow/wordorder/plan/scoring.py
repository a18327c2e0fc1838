"""The plan of scoring and of the report: what is scored against what, and what is shown."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

from wordorder.config.sections import Output
from wordorder.config.training_key import digest
from wordorder.config.types import Config, plain
from wordorder.errors import UserError
from wordorder.metrics import labels
from wordorder.metrics.labels import Evaluation, Hypotheses, run_label
from wordorder.paths import HOLDOUT, Wildcards, aligner_files
from wordorder.plan.corpus import AlignmentPlan, CorpusPlan
from wordorder.plan.probing import ProbingPlan
from wordorder.plan.studies import Studies, Summary
from wordorder.util.code_hash import hash_files
from wordorder.util.files import cached_checksum, users_inputs

DESCRIBED = ("corpus", "il", "models", "training", "inputs", "signatures")


class ScoringPlan(Studies):
    def summaries(self) -> list[tuple[str, Summary]]:
        return [(name, each) for name, plan in self.studies.items() for each in plan.summaries]

    def tables(self, summary: Summary) -> dict[str, str]:
        return {kind: self.table(f"{summary.name}-{kind}") for kind in summary.kinds}

    def summary_outputs(self, name: str) -> dict[str, str]:
        summary = next((each for _, each in self.summaries() if each.name == name), Summary(name))
        tables = self.tables(summary)
        return tables | {"key_file": str(labels.key_file(tables["scores"]))}

    def summary_settings(self, study: str, /, **more: object) -> Config:
        return plain(resamples=self.study.resamples, key=self.key(study), **more)

    def scored(self) -> dict[str, str]:
        """Map each table that goes into scores.tsv to its study."""
        return {self.tables(s)["scores"]: study for study, s in self.summaries() if s.in_scores}

    def target(self, study: str) -> list[str]:
        if study == "alignment" and not self.study.gold:
            raise UserError("No corpus has human links. Add `gold:` to one in the config.")
        if not (plan := self.studies.get(study)):
            raise UserError(f"The config has no `{study}:` section. Add `{study}: {{}}` to it.")
        return [*(self.tables(summary)["scores"] for summary in plan.summaries), *plan.also_writes]

    def statistics(self, study: str) -> list[str]:
        """A folder for each language that the study writes."""
        directions = self.studies[study].directions
        return [f"{self.out}/statistics/{study}/{corpus}/{lang}" for corpus, lang in directions]

    def _runs(self, w: Wildcards) -> dict[tuple[str, int], str]:
        """Map each system and seed to its folder of predictions."""
        runs = product(self.studies[w.study].systems, self.study.seeds)
        return {run: self.predictions(self.model(w.study, w.corpus, w.lang, *run)) for run in runs}

    def _outside(self, w: Wildcards) -> list[Output]:
        wanted = w.study, w.corpus, w.lang
        return [o for o in self.study.outputs if (o.study, o.corpus, o.language) == wanted]

    def _hypotheses(self, w: Wildcards, name: str) -> Iterator[Hypotheses]:
        """All that is scored on one set."""
        source = w.lang if w.study == "reordering" else self.other(w.corpus, w.lang)
        place = w.study, w.corpus, source, w.lang
        default = "nmt" if w.study == "probing" else None
        files = {default: name}
        if w.study == "probing" and name == self.main_sets(w.corpus)[0]:
            files["moved"] = f"moved-{name}"
        if w.study == "reordering":
            label = run_label(*place, "il", None, name)
            yield Hypotheses(label, self.il(w.corpus, name, w.lang), None)
        for (condition, file), (run, folder) in product(files.items(), self._runs(w).items()):
            label = run_label(*place, *run, name, condition)
            yield Hypotheses(label, f"{folder}/{file}.txt", f"{folder}/{file}.detok.txt")
        for output in self._outside(w):
            if self.study.test_set_of(output) == (w.corpus, name):
                label = run_label(*place, output.name, None, name, default)
                tokenised, raw = (output.file, None) if output.tokenized else (None, output.file)
                yield Hypotheses(label, tokenised, raw, output.encoding, outside=True)

    def evaluations(self, w: Wildcards) -> list[Evaluation]:
        """A reorderer has the first reference's words, so it is scored against that one alone."""
        corpus = self.corpora[w.corpus]
        return [
            Evaluation(
                f"{w.corpus}/{name}",
                self.text(w.corpus, name, w.lang),
                self.raw_text(w.corpus, name, w.lang),
                [] if w.study == "reordering" else corpus.more_references(name, w.lang),
                list(self._hypotheses(w, name)),
            )
            for name in self.study.scored_sets(w.study, w.corpus)
        ]

    def inputs(self, w: Wildcards) -> dict[str, list[str]]:
        sets = self.evaluations(w)
        return {
            "predictions": list(self._runs(w).values()),
            "il": [self.il(w.corpus, name, w.lang) for name in HOLDOUT if w.study == "reordering"],
            "references": [path for each in sets for path in (each.reference, each.raw_reference)],
            "more": users_inputs(path for each in sets for path in each.more_references),
            "outside": users_inputs(output.file for output in self._outside(w)),
        }

    def users_files(self, study: str) -> list[str]:
        """List every file from the user or from a download that affects a study."""
        plan, alignment = self.studies[study], AlignmentPlan(self.study)
        files: list[str | None] = []
        for name in plan.corpora:
            corpus = self.corpora[name]
            files += [*CorpusPlan(self.study).source_files(name), corpus.links]
            files += [self.study.language(code).kytea_model for code in corpus.languages]
            files += [f for r in corpus.references.values() for own in r.values() for f in own]
            files += alignment.gold_files(name) if plan.uses_gold else []
        files += [output.file for output in self.study.outputs if output.study == study]
        files += aligner_files(self.study.alignment) if plan.uses_links else []
        return list(dict.fromkeys(filter(None, files + plan.files)))

    @cache  # noqa: B019 (a file that changes during the run must not change the key)
    def key(self, study: str) -> str:
        """Hash the config and the data that a study's scores follow from."""
        plan, config = self.studies[study], self.study
        corpora = [self.corpora[name] for name in plan.corpora]
        aligner = hash_files(config.alignment.component.users_files)
        apart = [AlignmentPlan(config).apart(name) for name in plan.corpora if plan.systems]
        # A download's path already follows from its URL and checksum.
        files = [file for file in self.users_files(study) if not file.startswith("downloads/")]
        given = plain(
            section=plan.section,
            corpora=corpora if plan.uses_gold else [replace(c, gold=None) for c in corpora],
            outputs=[output for output in config.outputs if output.study == study],
            shared=[config.text, config.data_seed, config.seeds, config.resamples],
            links=plan.uses_links and [config.alignment, config.il, aligner, apart],
            networks=[(network.model, network.code()) for network in plan.networks],
            files=list(map(cached_checksum, files)),
        )
        return digest(given)

    def refresh_scores(self) -> None:
        """Keep in scores.tsv only the rows that match the current config and data."""
        keys = {table: self.key(study) for table, study in self.scored().items()}
        labels.refresh_scores(keys, Path(self.out, "scores.tsv"))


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
