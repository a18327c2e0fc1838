"""The plan of word alignment."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wordorder.align.alignment import APART
from wordorder.components import ALIGNERS
from wordorder.config.typed import Config, plain
from wordorder.metrics.labels import run_label
from wordorder.plan.paths import HOLDOUT, SPLITS, Paths, Wildcards
from wordorder.util.inputs import files_in


class AlignmentPlan(Paths):
    @property
    def checkpoint(self) -> list[str]:
        """The study's copy of the aligner's checkpoint, if it has one."""
        return [f"{self.out}/interim/aligner"] if self.study.alignment.pretrained else []

    @property
    def learns(self) -> bool:
        return not self.study.alignment.pretrained or self.study.alignment.add_agreed

    def settings(self, w: Wildcards) -> Config:
        """An aligner reads the study's own copy of its checkpoint."""
        given = self.study.alignment
        settings = replace(given, checkpoint=self.checkpoint[0]) if self.checkpoint else given
        return plain(settings=settings, languages=self.languages(w.corpus))

    def code_files(self) -> list[Path]:
        settings = self.study.alignment
        agreed = ALIGNERS.find("eflomal").files("agreed") if settings.add_agreed else []
        return [*ALIGNERS.find(settings.model).files("align"), *agreed]

    def checkpoint_files(self) -> list[str]:
        return files_in(self.study.alignment.checkpoint) if self.checkpoint else []

    def gold_files(self, corpus: str) -> list[str]:
        gold = self.corpora[corpus].gold
        return [*gold.files, gold.links] if gold else []

    def gold_texts(self, corpus: str, side: int) -> list[str]:
        """One side's gold sentences, after the corpus's if the aligner learns from those."""
        texts = self.texts(corpus, SPLITS, self.languages(corpus)[side]) if self.learns else []
        return [*texts, self.gold(corpus, ("source", "target")[side])]

    def runs(self) -> list[Config]:
        """Label the aligner's links on each gold set."""
        name = ALIGNERS.find(self.study.alignment.model).name
        return [
            run_label("alignment", corpus, source, self.other(corpus, source), name, None, "gold")
            for corpus, source in self.directions(self.study.gold)[::2]
        ]

    def apart(self, corpus: str) -> bool:
        """Tell whether the training split's links must come from an aligner of their own.

        They must where translation is tested on the hold-out's sentences. A study that has such
        links keeps them, since others would train its reorderers again.
        """
        if not (set(self.main_sets(corpus)) & set(HOLDOUT) or self.corpora[corpus].stand_ins):
            return False
        return bool(self.study.smt and corpus in self.study.smt.corpora) or self._was_apart(corpus)

    def _was_apart(self, corpus: str) -> bool:
        return Path(self.out, "align", corpus, APART).is_dir()

    def side_effects(self) -> Iterator[str]:
        """Say where adding the smt study changes the links that reorderers have learnt from."""
        for corpus in self.study.reordering.corpora if self.study.reordering else []:
            aligned = self.learns and Path(self.out, "align", corpus, "train.links").exists()
            if aligned and self.apart(corpus) and not self._was_apart(corpus):
                yield (
                    f"The reordering scores of {corpus} will change, because `smt` is tested on "
                    "its hold-out: the training split is aligned again without those sentences, "
                    "and the reorderers learn from the new links. To keep the scores, run `smt` "
                    "under another `name`."
                )
