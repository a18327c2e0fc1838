# What each aligner trains on. The one that sees the hold-out supplies the hold-out's links.
SCOPES = {"train": ["train"], "all": ["train", *HOLDOUT]}


def directional_links(w):
    # Where the hold-out is also the test set of translation, nothing that trains on links may
    # get them from an aligner that saw it.
    unseen = w.split == "train" and len(externals(w.corpus)) < len(HOLDOUT)
    folder = f"{OUT}/align/{w.corpus}/{'train' if unseen else 'all'}"
    return [f"{folder}/{w.split}.{direction}" for direction in ("forward", "reverse")]


def links(corpus, split):
    """Pharaoh links from the corpus's first language to its second: the user's, or else ours."""
    return f"{OUT}/align/{corpus}/{split}.{'supplied' if 'links' in CORPORA[corpus] else 'links'}"


def il(corpus, split, lang):
    return f"{OUT}/il/{corpus}/{split}.{lang}"
