"""The plan from a corpus's sources to its splits and their word links."""

from collections.abc import Iterator
from pathlib import Path

from wordorder.align.links import APART
from wordorder.config.sections import Cleaning, Language, Source
from wordorder.config.types import Config, plain, structure
from wordorder.metrics.labels import run_label
from wordorder.paths import HOLDOUT, SPLITS, Paths, Wildcards, checkpoint_key, encoder_of
from wordorder.sources.locations import Located, download_path, localise


class CorpusPlan(Paths):
    def parts(self, name: str) -> dict[str, tuple[list[Source], list[str]]]:
        """List each text that a corpus is read from, with its sources and its languages."""
        corpus, smt = self.corpora[name], self.study.smt
        given = {"train": corpus.train, "external-dev": corpus.dev, "external-test": corpus.test}
        found = {part: (s, corpus.languages) for part, s in (given | corpus.tests).items() if s}
        extra = smt.language_model.text if smt else {}
        return found | {f"monolingual-{c}": (extra[c], [c]) for c in corpus.languages if c in extra}

    def located(self, corpus: str, part: str) -> Located:
        return localise(*self.parts(corpus)[part], seed=[self.study.data_seed, part])

    def source_files(self, corpus: str) -> list[str]:
        return [path for part in self.parts(corpus) for path in self.located(corpus, part).files]

    def part_languages(self, w: Wildcards) -> list[Language]:
        return list(map(self.study.language, self.parts(w.corpus)[w.part][1]))

    def other_sets(self) -> list[str]:
        """Name the dev and test sets that are no part of a hold-out."""
        named = (name for corpus in self.corpora.values() for name in corpus.tests)
        return ["external-dev", "external-test", *named]

    def target(self) -> list[str]:
        sets = {name: [*SPLITS, *c.evaluation_sets] for name, c in self.corpora.items() if c.train}
        return [f for c, lang in self.directions(sets) for f in self.texts(c, sets[c], lang)]

    def download_settings(self, path: str) -> Config:
        parts = (part for name in self.corpora for part, _ in self.parts(name).values())
        source = next(s for part in parts for s in part if "url" in s and download_path(s) == path)
        checksums = {key: value for key, value in source.items() if key in ("sha256", "md5")}
        return plain(url=source["url"], checksums=checksums)

    def reading_settings(self, w: Wildcards) -> Config:
        return plain(
            sources=self.located(w.corpus, w.part).sources,
            languages=self.parts(w.corpus)[w.part][1],
            pretokenised=w.part == "train" and bool(self.corpora[w.corpus].links),
        )

    def held_out_of(self, corpus: str, stage: str) -> list[str]:
        """The files that the hold-out's rows come from, `raw` or `tokenised`."""
        parts = [*(f"external-{split}" for split in self.corpora[corpus].external_splits), "train"]
        return [self.interim(corpus, f"{stage}/{part}.tsv") for part in parts]

    def split_settings(self, w: Wildcards) -> Config:
        return plain(
            name=w.corpus,
            cleaning=structure(Cleaning, self.study.text),
            holdout=self.corpora[w.corpus].holdout,
            languages=list(map(self.study.language, self.languages(w.corpus))),
            seed=self.study.data_seed,
        )

    def side_settings(self, w: Wildcards) -> Config:
        column = self.languages(w.corpus).index(w.lang)
        return plain(language=self.study.language(w.lang), column=column)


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
        """Tell whether the training split must be aligned without dev and test.

        It must if translation is tested on the hold-out. A study that was aligned that way stays
        so, since new links would retrain its reorderers.
        """
        if not self.study.alignment.learns:
            return False
        if not (set(self.main_sets(corpus)) & set(HOLDOUT) or self.corpora[corpus].external_splits):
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
