# In this study's paths, `lang` is the target language. A `variant` is the text that a system
# trains on: `plain`; `preorder-N`, whose source the pointer of seed N reordered; or `transfer`,
# whose target is the IL.

from wordorder.config.systems import PAIRWISE, smt_systems

SMT = STUDY.smt
SMT_SYSTEMS = {system.name: system for system in smt_systems(STUDY)}
TUNED = {system.tuned.name: system.tuned for system in SMT_SYSTEMS.values()}
NEURAL = [name for name, system in SMT_SYSTEMS.items() if system.source_model or system.reorderer]
SOURCE_MODELS = {PREORDER: REORDERERS.find("pointer"), PAIRWISE: REORDERERS.find("pairwise")}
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


def preorderer_network(corpus, lang, system, seed):
    """A network that puts the source into the order of `lang`."""
    source, component = other_side(corpus, lang), SOURCE_MODELS[system]
    model = STUDY.models[component.name]
    kind, title = ("pointer", "preorderer") if system == PREORDER else ("pairwise model",) * 2
    return Network(
        smt_model(corpus, lang, system, seed),
        run_label("smt", corpus, source, source, system, int(seed)),
        f"{title} of {source} in {corpus}",
        model,
        structure(Architecture, model),
        Card(f"A {kind} that puts {source} sentences into the order of {lang}.", source, source),
        component,
    )


def variant_of(system, seed):
    if system.decoder == "transfer":
        return "transfer"
    return f"preorder-{seed}" if system.preorder else "plain"


def phrase_table(corpus, lang, variant):
    return phrases(corpus, lang, f"{variant}/table")


def smt_sources(corpus, lang, variant):
    """The source's training split, dev set and main test set, as a variant has them."""
    if variant in ("plain", "transfer"):
        return [text(corpus, s, other_side(corpus, lang)) for s in ["train", *main_sets(corpus)]]
    return [phrases(corpus, lang, f"{variant}/{split}.source") for split in SPLITS]


def aligned_text(w):
    permuted = phrases(w.corpus, w.lang, f"{w.variant}/train.links")
    return dict(
        source=smt_sources(w.corpus, w.lang, w.variant)[0],
        target=(il if w.variant == "transfer" else text)(w.corpus, "train", w.lang),
        links=links(w.corpus, "train") if w.variant == "plain" else permuted,
    )


def links_are_flipped(w):
    """Links that were moved along with one side's words have that side first."""
    return flipped(w) if w.variant == "plain" else w.variant == "transfer"


def arpa(w):
    given = SMT.language_model.arpa.get(w.lang)
    return as_input(given) if given else phrases(w.corpus, w.lang, "lm.arpa")


def language_model_texts(w):
    splits = ["train", "monolingual"] if w.lang in SMT.language_model.text else ["train"]
    return [text(w.corpus, split, w.lang) for split in splits]


def decoder_inputs(w, system):
    variant = variant_of(system, w.seed)
    return dict(
        table=phrase_table(w.corpus, w.lang, variant),
        language_model=phrases(w.corpus, w.lang, "transfer/lm" if variant == "transfer" else "lm"),
    )


def decoder_settings(system):
    order_cost = SMT.order_cost if system.source_model == PAIRWISE else None
    return dict(search=system.search(SMT), order_cost=order_cost)


def tuning_inputs(w):
    variant = variant_of(TUNED[w.system], w.seed)
    source = smt_sources(w.corpus, w.lang, variant)[1]
    reference = text(w.corpus, main_sets(w.corpus)[0], w.lang)
    if variant == "transfer":  # Only the hold-out has links, and so an IL.
        source = text(w.corpus, "dev", other_side(w.corpus, w.lang))
        reference = il(w.corpus, "dev", w.lang)
    return decoder_inputs(w, TUNED[w.system]) | dict(source=source, reference=reference)


def tuning_settings(w):
    return plain(tuning=SMT.tuning, seed=int(w.seed), **decoder_settings(TUNED[w.system]))


def system_parts(w):
    system, source = SMT_SYSTEMS[w.system], other_side(w.corpus, w.lang)
    parts = dict(
        **decoder_inputs(w, system),
        **tuned(w.corpus, w.lang, system.tuned.name, w.seed),
        source=pipeline(w.corpus, source),
        profile=profile(w.corpus, source),
    )
    if system.source_model:
        role = "preorderer" if system.preorder else "guide"
        parts[role] = smt_model(w.corpus, w.lang, system.source_model, w.seed)
    if system.reorderer:
        parts["reorderer"] = reorderer(w.corpus, w.lang, system.reorderer.name, w.seed)
    return parts


def system_settings(w):
    system, source = SMT_SYSTEMS[w.system], other_side(w.corpus, w.lang)
    about = f"The phrase-based system {system.name}, from {source} to {w.lang}."
    return plain(
        card=Card(about, source, w.lang),
        constrained=not system.reorderer or system.reorderer.constrained,
        **decoder_settings(system),
    )


def neural_files(w):
    system = SMT_SYSTEMS[w.system]
    return search_files(SOURCE_MODELS.get(system.source_model) or system.reorderer.network)


def moses_files():
    variants = dict.fromkeys(variant_of(s, seed) for s, seed in product(TUNED.values(), SEEDS))
    grid = product(sides("smt"), variants)
    return [phrases(corpus, lang, f"{variant}/phrase-table.gz") for (corpus, lang), variant in grid]


def smt_networks():
    networks = []
    for (corpus, lang), seed, system in product(sides("smt"), SEEDS, SMT_SYSTEMS.values()):
        if system.source_model:
            networks.append(preorderer_network(corpus, lang, system.source_model, seed))
        if system.reorderer:
            networks.append(reorderer_network(corpus, lang, system.reorderer.name, seed))
    return networks
