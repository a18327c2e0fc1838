from wordorder.config.systems import PREORDER, all_reorderers, reordering_systems

REORDERING_SYSTEMS = {system.name: system for system in reordering_systems(STUDY)}
# A model folder goes by its system's name, and a trained network by its component's.
COMPONENTS = {
    name: system.network
    for system in all_reorderers(STUDY)
    for name in (system.name, system.network.name)
}


def reorderer(corpus, lang, system, seed):
    return f"{OUT}/models/reordering/{corpus}/{lang}/{system}/seed{seed}"


def reorderer_network(corpus, lang, system, seed):
    component, other = COMPONENTS[system], other_side(corpus, lang)
    model = STUDY.models[component.name]
    about = f"A {component.name} that restores the order of {lang} words, given in {other} order."
    return Network(
        reorderer(corpus, lang, component.name, seed),
        run_label("reordering", corpus, lang, lang, component.name, int(seed)),
        f"{component.name} for {lang} in {corpus}",
        model,
        structure(Architecture, model),
        Card(about, lang, lang),
        component,
    )


def this_reorderer(w):
    return reorderer_network(w.corpus, w.lang, w.system, w.seed)


def examples_of(w):
    return REORDERERS.find("pointer") if w.system == PREORDER else COMPONENTS[w.system]


def examples_env(w):
    """A component of one file has its network beside its examples."""
    return str(ROOT / "envs" / ("text.yaml" if examples_of(w).is_built_in else "torch.yaml"))


def reordering_data(corpus, lang, system):
    """What a network trains on."""
    folder = f"{OUT}/examples/reordering/{corpus}/{lang}/{system}"
    subwords = f"{OUT}/subwords/{corpus}/reordering/{lang}"
    return dict(train=f"{folder}/train", dev=f"{folder}/dev", subwords=subwords)


def search_files(component):
    return component.files("Network", "search", "rewrite", "precedence")


def reordering_networks():
    grid = product(sides("reordering"), REORDERING_SYSTEMS, SEEDS)
    return [reorderer_network(corpus, lang, system, seed) for (corpus, lang), system, seed in grid]
