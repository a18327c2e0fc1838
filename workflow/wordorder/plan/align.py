"""The plan of word alignment."""

from collections.abc import Iterator
from pathlib import Path

from wordorder.align.links import APART
from wordorder.config.types import Config, plain
from wordorder.metrics.labels import run_label
from wordorder.plan.paths import HOLDOUT, SPLITS, Paths, Wildcards, checkpoint_key, encoder_of


class AlignmentPlan(Paths):
    @property
    def checkpoints(self) -> dict[str, str]:
        """The checkpoints that the study's aligners read, each under the name of its record."""
        names = (encoder_of(each) for each in self.study.aligners if each.pretrained)
        return {checkpoint_key(name): name for name in names}

    def settings(self, w: Wildcards, **more: object) -> Config:
        return plain(settings=self.study.alignment, languages=self.languages(w.corpus), **more)

    def shards(self, w: Wildcards) -> list[str]:
        count = 0 if self.study.alignment.learns else self.study.alignment.shards
        return [self.interim(w.corpus, f"link-shards/{number}") for number in range(count)]

    def gold_files(self, corpus: str) -> list[str]:
        gold = self.corpora[corpus].gold
        return [*gold.files, gold.links] if gold else []

    def gold_texts(self, corpus: str, side: int) -> list[str]:
        """One side's gold sentences, after the corpus's if the aligner learns from those."""
        splits = SPLITS if self.study.alignment.learns else []
        texts = self.texts(corpus, splits, self.languages(corpus)[side])
        return [*texts, self.gold(corpus, ("source", "target")[side])]

    def runs(self) -> list[Config]:
        """Label the aligner's links on each gold set."""
        name = self.study.alignment.name
        return [
            run_label("alignment", corpus, source, self.other(corpus, source), name, None, "gold")
            for corpus, source in self.directions(self.study.gold)[::2]
        ]

    def apart(self, corpus: str) -> bool:
        """Tell whether the training split's links must come from an aligner of their own.

        They must where translation is tested on the hold-out's sentences. A study that has such
        links keeps them, since others would train its reorderers again.
        """
        if not self.study.alignment.learns:
            return False
        if not (set(self.main_sets(corpus)) & set(HOLDOUT) or self.corpora[corpus].stand_ins):
            return False
        return bool(self.study.smt and corpus in self.study.smt.corpora) or self._was_apart(corpus)

    def _was_apart(self, corpus: str) -> bool:
        return Path(self.out, "align", corpus, APART).is_dir()

    def side_effects(self) -> Iterator[str]:
        """Say where adding the smt study changes the links that reorderers have learnt from."""
        for corpus in self.study.reordering.corpora if self.study.reordering else []:
            aligned = Path(self.out, "align", corpus, "train.links").exists()
            if aligned and self.apart(corpus) and not self._was_apart(corpus):
                yield (
                    f"The reordering scores of {corpus} will change, because `smt` is tested on "
                    "its hold-out: the training split is aligned again without those sentences, "
                    "and the reorderers learn from the new links. To keep the scores, run `smt` "
                    "under another `name`."
                )
