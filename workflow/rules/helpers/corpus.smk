from wordorder.sources.locations import dataset_listing, download_path, localise


def languages(corpus):
    return CORPORA[corpus]["languages"]


def other_side(corpus, lang):
    first, second = languages(corpus)
    return second if lang == first else first


def text(corpus, split, lang):
    """The tokenised, truecased sentences of one side of a split."""
    return f"{OUT}/corpus/{corpus}/{split}.{lang}"


def rows(corpus, split):
    """Both sides of a split, tokenised but not yet truecased."""
    stage = "tokenised" if split.startswith("external") else "split"
    return f"{OUT}/interim/{corpus}/{stage}/{split}.tsv"


def truecaser(corpus, lang):
    return f"{OUT}/interim/{corpus}/truecaser.{lang}"


def externals(corpus):
    return [f"external-{name}" for name in HOLDOUT if name in CORPORA[corpus]]


def evaluation_splits(corpus):
    return [evaluation_split(CORPORA[corpus], name) for name in HOLDOUT]


def corpus_files():
    return [
        text(corpus, split, lang)
        for corpus in CORPORA
        for split in ["train", *HOLDOUT, *externals(corpus)]
        for lang in languages(corpus)
    ]


def parts(corpus):
    """Each text that a corpus is read from: its sources and its languages."""
    section, codes = CORPORA[corpus], languages(corpus)
    names = {"train": "train", "external-dev": "dev", "external-test": "test"}
    found = {part: (section[key], codes) for part, key in names.items() if key in section}
    extra = STUDY["smt"]["language_model"]["text"] if "smt" in STUDY else {}
    return found | {f"monolingual-{c}": (extra[c], [c]) for c in codes if c in extra}


def located(corpus, part):
    return localise(*parts(corpus)[part], seed=[STUDY["data_seed"], part])


def tokeniser(lang):
    return {k: v for k, v in language_settings(STUDY, lang).items() if k != "truecase"}


def kytea_models(*langs):
    return [path for lang in langs if (path := tokeniser(lang)["kytea_model"])]


DOWNLOADS = {
    download_path(source): source
    for corpus in CORPORA
    for sources, _ in parts(corpus).values()
    for source in sources
    if "url" in source
}
