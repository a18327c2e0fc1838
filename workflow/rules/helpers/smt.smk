# In this study's paths, `lang` is the target language. A `variant` is the source text that a
# system sees: `plain`, or `preorder-N` as the pointer of seed N reordered it.

SMT = STUDY.get("smt")
# lmplz sorts on disk, while our own estimator keeps every n-gram in memory.
ON_DISK = SMT and SMT["language_model"]["lmplz"]
ESTIMATING = needs(16000, 0, 60, 0.05) if ON_DISK else needs(1000, 40, 15, 0.1)


def phrases(corpus, lang, variant):
    return f"{OUT}/smt/{corpus}/{lang}/{variant}"


def preorderer(corpus, lang, seed):
    """The pointer that puts the source into the order of `lang`."""
    return f"{OUT}/models/smt/{corpus}/{lang}/preorder/seed{seed}"


def variant_of(w):
    return f"preorder-{w.seed}" if w.system.startswith("preorder") else "plain"


def smt_source(corpus, lang, variant, split):
    if variant == "plain":
        return text(corpus, split, other_side(corpus, lang))
    return f"{phrases(corpus, lang, variant)}/{split}.source"


def needed_texts(w):
    return [smt_source(w.corpus, w.lang, w.variant, s) for s in evaluation_splits(w.corpus)]


def aligned_text(w):
    permuted = f"{phrases(w.corpus, w.lang, w.variant)}/train.links"
    return dict(
        source=smt_source(w.corpus, w.lang, w.variant, "train"),
        target=text(w.corpus, "train", w.lang),
        links=links(w.corpus, "train") if w.variant == "plain" else permuted,
    )


def target_first(w):
    """Tell whether the corpus's links run from the target to the source."""
    return w.lang == languages(w.corpus)[0]


def language_model(corpus, lang):
    return SMT["language_model"]["arpa"].get(lang, f"{OUT}/smt/{corpus}/{lang}/lm.arpa")


def language_model_texts(w):
    extra = w.lang in SMT["language_model"]["text"]
    return [text(w.corpus, s, w.lang) for s in ["train", *["monolingual"] * extra]]


def search_settings(system):
    limit = {"distortion_limit": 0} if system.endswith("monotone") else {}
    return plain(SMT["search"], limit)


def smt_runs():
    return {
        statistics("smt", corpus, lang, system, seed, split): run_label(
            "smt", corpus, other_side(corpus, lang), lang, system, seed, split
        )
        for corpus, lang in sides("smt")
        for split, system, seed in product(evaluation_splits(corpus), SMT["systems"], SEEDS)
    }


def smt_models():
    models = {}
    for (corpus, lang), seed in product(sides("smt"), SEEDS):
        source = other_side(corpus, lang)
        for first, _, second in (system.partition("+") for system in SMT["systems"]):
            if first == "preorder":
                label = run_label("smt", corpus, source, source, first, seed)
                models[preorderer(corpus, lang, seed)] = label
            elif second:
                label = run_label("reordering", corpus, lang, lang, network(second), seed)
                models[reorderer(corpus, lang, network(second), seed)] = label
    return models
