def reorderer(corpus, lang, system, seed):
    return f"{OUT}/models/reordering/{corpus}/{lang}/{system}/seed{seed}"


def network(system):
    return system.removesuffix("-constrained")


def reorderer_settings(system):
    return decoding_settings(network(system), constrained=system != "transformer")


def reordering_data(corpus, lang, kind):
    """What a network of this kind trains on."""
    folder = f"{OUT}/examples/reordering/{corpus}/{lang}/{kind}"
    subwords = f"{OUT}/subwords/{corpus}/reordering/{lang}"
    return dict(train=f"{folder}/train", dev=f"{folder}/dev", subwords=subwords)


def il_statistics(corpus, lang, split):
    return f"{OUT}/statistics/reordering/{corpus}/{lang}/il/{split}.npz"


def sides(study):
    """Each corpus of a study with each of its languages, which take the target's role in turn."""
    corpora = STUDY[study]["corpora"] if study in STUDY else []
    return [(corpus, lang) for corpus in corpora for lang in languages(corpus)]


def reordering_runs():
    """The label of everything that this study scores, under the file of its statistics."""
    runs = {}
    for (corpus, lang), split in product(sides("reordering"), HOLDOUT):
        label = partial(run_label, "reordering", corpus, lang, lang, split=split)
        runs[il_statistics(corpus, lang, split)] = label("il", None)
        for system, seed in product(STUDY["reordering"]["systems"], SEEDS):
            runs[statistics("reordering", corpus, lang, system, seed, split)] = label(system, seed)
    return runs


def reordering_models():
    """The label of every network that this study trains, under its folder."""
    return {
        reorderer(corpus, lang, network(system), seed): run_label(
            "reordering", corpus, lang, lang, network(system), seed
        )
        for corpus, lang in sides("reordering")
        for system, seed in product(STUDY["reordering"]["systems"], SEEDS)
    }
