# As in the rest of the smt study, `lang` is the target language: the one whose order is wanted.

from wordorder.config.systems import UNCHANGED, source_models
from wordorder.metrics.labels import LinkedSet, OrderedSet


def ranked(corpus, lang, split):
    return f"{OUT}/examples/smt/{corpus}/{lang}/{PAIRWISE}/{split}"


def preorderer_data(corpus, lang, system):
    """The pointer learns from the IL, and the pairwise model from the links themselves."""
    data = reordering_data(corpus, other_side(corpus, lang), system)
    if system == PAIRWISE:
        data |= {split: ranked(corpus, lang, split) for split in ("train", "dev")}
    return data


def this_preorderer(w):
    return preorderer_network(w.corpus, w.lang, w.system, w.seed)


def linked_sets(corpus, lang):
    """The source's sets whose order in `lang` is known from links: an aligner's, or people's."""
    source, flip = other_side(corpus, lang), lang == languages(corpus)[1]
    sets = {s: LinkedSet(text(corpus, s, source), links(corpus, s), flip) for s in HOLDOUT}
    if corpus in STUDY.gold:
        side = gold(corpus, "source" if flip else "target")
        sets["gold"] = LinkedSet(side, gold(corpus, "human.links"), flip)
    return sets


def ordered_sets():
    """Each linked set with all that is scored on it. The source as it stands is the baseline."""
    runs = [(UNCHANGED, None), *product(source_models(STUDY), SEEDS)]
    for corpus, lang in sides("smt"):
        source = other_side(corpus, lang)
        for name, linked in linked_sets(corpus, lang).items():
            labels = [run_label("smt", corpus, source, lang, *run, name) for run in runs]
            files = [f"{predictions('smt', corpus, lang, *run)}/{name}.order" for run in runs[1:]]
            yield OrderedSet(linked, labels, [None, *files])


def order_predictions():
    grid = product(sides("smt"), source_models(STUDY), SEEDS)
    return [predictions("smt", corpus, lang, system, seed) for (corpus, lang), system, seed in grid]
