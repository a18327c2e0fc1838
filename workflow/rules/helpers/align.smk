from wordorder.align.alignment import APART

ALIGNER = ALIGNERS.find(STUDY.alignment.model)


def aligned_apart(corpus):
    """Tell whether the training split's links must come from an aligner of their own.

    They must where translation is tested on the hold-out. A study that has such links keeps
    them, since others would train its reorderers again.
    """
    translated = STUDY.smt and corpus in STUDY.smt.corpora
    if set(main_sets(corpus)).isdisjoint(HOLDOUT):
        return False
    return bool(translated) or Path(OUT, "align", corpus, APART).is_dir()


def links(corpus, split):
    """Pharaoh links from the corpus's first language to its second: the user's, or else ours."""
    return f"{OUT}/align/{corpus}/{split}.{'supplied' if CORPORA[corpus].links else 'links'}"


def flipped(w):
    """Tell whether the corpus's links run from `lang` to the other language."""
    return w.lang == languages(w.corpus)[0]


def il(corpus, split, lang):
    return f"{OUT}/il/{corpus}/{split}.{lang}"
