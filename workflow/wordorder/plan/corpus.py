"""The plan from a corpus's sources to its splits."""

from wordorder.config.sections import Cleaning, Language, Source
from wordorder.config.types import Config, plain, structure
from wordorder.plan.paths import SPLITS, Paths, Wildcards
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
        sources = (
            s for name in self.corpora for part, _ in self.parts(name).values() for s in part
        )
        source = next(s for s in sources if "url" in s and download_path(s) == path)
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
        parts = [*(f"external-{split}" for split in self.corpora[corpus].stand_ins), "train"]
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
