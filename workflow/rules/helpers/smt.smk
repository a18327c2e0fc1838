# In this study's paths, `lang` is the target language. A `variant` is the source text that a
# system sees: `plain`, or `preorder-N` as the pointer of seed N reordered it.

from wordorder.config.systems import smt_systems

SMT = STUDY.smt
SMT_SYSTEMS = {system.name: system for system in smt_systems(STUDY)}
TUNED = {system.tuned.name: system.tuned for system in SMT_SYSTEMS.values()}
NEURAL = [name for name, system in SMT_SYSTEMS.items() if system.preorder or system.reorderer]
# lmplz sorts on disk, while our own estimator keeps every n-gram in memory.
ON_DISK = SMT and SMT.language_model.lmplz
ESTIMATING = needs(16000, 0, 60, 0.05) if ON_DISK else needs(1000, 40, 15, 0.1)


def phrases(corpus, lang, name):
    return f"{OUT}/smt/{corpus}/{lang}/{name}"


def smt_model(corpus, lang, system, seed):
    return f"{OUT}/models/smt/{corpus}/{lang}/{system}/seed{seed}"


def tuned(corpus, lang, system, seed):
    folder = trained(smt_model(corpus, lang, system, seed))
    return dict(weights=f"{folder}/weights.txt", history=f"{folder}/tuning.tsv")


def preorderer_network(corpus, lang, seed):
    """The pointer that puts the source into the order of `lang`."""
    source, model = other_side(corpus, lang), STUDY.models["pointer"]
    return Network(
        smt_model(corpus, lang, PREORDER, seed),
        run_label("smt", corpus, source, source, PREORDER, int(seed)),
        f"preorderer of {source} in {corpus}",
        model,
        structure(Architecture, model),
        Card(f"A pointer that puts {source} sentences into the order of {lang}.", source, source),
        REORDERERS.find("pointer"),
    )


def this_preorderer(w):
    return preorderer_network(w.corpus, w.lang, w.seed)


def variant_of(system, seed):
    return f"preorder-{seed}" if system.preorder else "plain"


def phrase_table(corpus, lang, variant):
    return phrases(corpus, lang, f"{variant}/table")


def smt_sources(corpus, lang, variant):
    """The source's training split, dev set and main test set, as a variant has them."""
    if variant == "plain":
        return [text(corpus, s, other_side(corpus, lang)) for s in ["train", *main_sets(corpus)]]
    return [phrases(corpus, lang, f"{variant}/{split}.source") for split in SPLITS]


def aligned_text(w):
    permuted = phrases(w.corpus, w.lang, f"{w.variant}/train.links")
    return dict(
        source=smt_sources(w.corpus, w.lang, w.variant)[0],
        target=text(w.corpus, "train", w.lang),
        links=links(w.corpus, "train") if w.variant == "plain" else permuted,
    )


def arpa(w):
    given = SMT.language_model.arpa.get(w.lang)
    return as_input(given) if given else phrases(w.corpus, w.lang, "lm.arpa")


def language_model_texts(w):
    splits = ["train", "monolingual"] if w.lang in SMT.language_model.text else ["train"]
    return [text(w.corpus, split, w.lang) for split in splits]


def search_settings(system):
    return replace(SMT.search, distortion_limit=0) if system.decoder == "monotone" else SMT.search


def tuning_inputs(w):
    variant = variant_of(TUNED[w.system], w.seed)
    return dict(
        table=phrase_table(w.corpus, w.lang, variant),
        source=smt_sources(w.corpus, w.lang, variant)[1],
        reference=text(w.corpus, main_sets(w.corpus)[0], w.lang),
    )


def system_parts(w):
    system, source = SMT_SYSTEMS[w.system], other_side(w.corpus, w.lang)
    parts = dict(
        table=phrase_table(w.corpus, w.lang, variant_of(system, w.seed)),
        **tuned(w.corpus, w.lang, system.tuned.name, w.seed),
        source=pipeline(w.corpus, source),
        profile=profile(w.corpus, source),
    )
    if system.preorder:
        parts["preorderer"] = this_preorderer(w).folder
    if system.reorderer:
        parts["reorderer"] = reorderer(w.corpus, w.lang, system.reorderer.name, w.seed)
    return parts


def system_settings(w):
    system, source = SMT_SYSTEMS[w.system], other_side(w.corpus, w.lang)
    about = f"The phrase-based system {system.name}, from {source} to {w.lang}."
    return plain(
        card=Card(about, source, w.lang),
        search=search_settings(system),
        constrained=not system.reorderer or system.reorderer.constrained,
    )


def neural_files(w):
    system = SMT_SYSTEMS[w.system]
    return search_files(
        system.reorderer.network if system.reorderer else REORDERERS.find("pointer")
    )


def moses_files():
    variants = dict.fromkeys(variant_of(s, seed) for s, seed in product(TUNED.values(), SEEDS))
    grid = product(sides("smt"), variants)
    return [phrases(corpus, lang, f"{variant}/phrase-table.gz") for (corpus, lang), variant in grid]


def smt_networks():
    networks = []
    for (corpus, lang), seed, system in product(sides("smt"), SEEDS, SMT_SYSTEMS.values()):
        if system.preorder:
            networks.append(preorderer_network(corpus, lang, seed))
        if system.reorderer:
            networks.append(reorderer_network(corpus, lang, system.reorderer.name, seed))
    return networks
