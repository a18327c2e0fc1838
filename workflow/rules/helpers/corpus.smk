from wordorder.config.sections import Cleaning
from wordorder.sources.locations import dataset_listing, download_path, localise


def languages(corpus):
    return CORPORA[corpus].languages


def other_side(corpus, lang):
    return CORPORA[corpus].other(lang)


def text(corpus, split, lang):
    """The tokenised, truecased sentences of one side of a split."""
    return f"{OUT}/corpus/{corpus}/{split}.{lang}"


def raw_text(corpus, split, lang):
    return f"{OUT}/corpus/{corpus}/raw/{split}.{lang}"


def interim(corpus, name):
    return f"{OUT}/interim/{corpus}/{name}"


def rows(corpus, split):
    """Both sides of a split, tokenised but not yet truecased."""
    return interim(corpus, f"{'split' if split in SPLITS else 'tokenised'}/{split}.tsv")


def truecaser(corpus, lang):
    return interim(corpus, f"truecaser.{lang}")


def pipeline(corpus, lang):
    return interim(corpus, f"pipeline.{lang}")


def profile(corpus, lang):
    return interim(corpus, f"profile.{lang}.json")


def side_settings(w):
    return plain(language=STUDY.language(w.lang), column=languages(w.corpus).index(w.lang))


def main_sets(corpus):
    """The dev and test sets that are kept out of the training text."""
    return [CORPORA[corpus].evaluation_set(name) for name in HOLDOUT]


def corpus_files():
    return [
        text(name, split, lang)
        for name, corpus in CORPORA.items()
        for split, lang in product(dict.fromkeys(SPLITS + corpus.evaluation_sets), corpus.languages)
    ]


def parts(name):
    """Each text that a corpus is read from: its sources and its languages."""
    corpus = CORPORA[name]
    given = {"train": corpus.train, "external-dev": corpus.dev, "external-test": corpus.test}
    found = {part: (s, corpus.languages) for part, s in (given | corpus.tests).items() if s}
    extra = STUDY.smt.language_model.text if STUDY.smt else {}
    return found | {f"monolingual-{c}": (extra[c], [c]) for c in corpus.languages if c in extra}


def located(corpus, part):
    return localise(*parts(corpus)[part], seed=[STUDY.data_seed, part])


def part_languages(w):
    return list(map(STUDY.language, parts(w.corpus)[w.part][1]))


DOWNLOADS = {
    download_path(source): source
    for corpus in CORPORA
    for sources, _ in parts(corpus).values()
    for source in sources
    if "url" in source
}
