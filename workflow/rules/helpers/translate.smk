# The source is always the probed language. The first corpus supplies the WRD instances.

from wordorder.config.systems import probed_encoders

PROBING = STUDY.probing
FIRST = PROBING.corpora[0] if PROBING else "none"
PROBED = PROBING.language if PROBING else "none"
PROBED_ENCODERS = {encoder.name: encoder for encoder in probed_encoders(STUDY)}
SIDES = ["source", "target"]


def probed_pairs():
    """The corpora that get translation models."""
    translates = PROBING and "nmt" in PROBING.conditions
    return [c for c in PROBING.corpora if len(languages(c)) == 2] if translates else []


def probing_text(corpus, split, side):
    return interim(corpus, f"probing/{split}.{side}")


def side_language(corpus, side):
    return PROBED if side == "source" else other_side(corpus, PROBED)


def instances(name, extension):
    return f"{OUT}/wrd/{name}.{extension}"


def extra_sets():
    return [f"extra-{name}" for name in PROBING.extra_tests]


def probed_first(corpus):
    return [PROBED, *(lang for lang in languages(corpus) if lang != PROBED)]


def probing_text_inputs(w):
    targets = [truecaser(w.corpus, lang) for lang in probed_first(w.corpus)[1:]]
    # The first corpus was cleared of its own dev and test sentences when it was split.
    others = main_sets(FIRST) if w.split == "train" and w.corpus != FIRST else []
    extra = extra_sets() if w.split == "train" else []
    return dict(
        rows=rows(w.corpus, w.split),
        truecasers=[truecaser(FIRST, PROBED), *targets],
        held_out=[rows(FIRST, split) for split in others],
        xs=[instances(name, "x") for name in extra],
        ys=[instances(name, "y") for name in extra],
    )


def sharing_subwords(corpus, side):
    """The corpus whose subwords a side has, and the sides that these are learnt from."""
    if PROBING.unit == "piece" and corpus != FIRST:
        if side == "target":
            return corpus, [side]
        corpus = FIRST
    return corpus, SIDES[: len(languages(corpus))]


def probing_codes(corpus, side):
    owner, shared = sharing_subwords(corpus, side)
    name = "imported" if owner == FIRST and PROBING.codes else "+".join(shared)
    return f"{OUT}/interim/{owner}/probing/{name}.codes"


def probing_subwords(corpus, side):
    return f"{OUT}/subwords/{sharing_subwords(corpus, side)[0]}/probing/{side}"


def probing_subwords_inputs(w):
    return dict(
        truecaser=truecaser(
            FIRST if w.side == "source" else w.corpus, side_language(w.corpus, w.side)
        ),
        codes=probing_codes(w.corpus, w.side),
        texts=[
            probing_text(w.corpus, "train", side) for side in sharing_subwords(w.corpus, w.side)[1]
        ],
    )


def translator(corpus, system, seed):
    return f"{OUT}/models/probing/{corpus}/{other_side(corpus, PROBED)}/{system}/seed{seed}"


def shape_with(model, system):
    return replace(structure(Architecture, model), encoder=PROBED_ENCODERS[system].reference)


def translator_network(corpus, system, seed):
    target, model = other_side(corpus, PROBED), STUDY.models["translation"]
    about = f"A neural translator from {PROBED} to {target}, with the encoder {system}."
    return Network(
        translator(corpus, system, seed),
        run_label("probing", corpus, PROBED, target, system, int(seed), None, "nmt"),
        f"{system} translator into {target} in {corpus}",
        model,
        shape_with(model, system),
        Card(about, PROBED, target),
    )


def this_translator(w):
    return translator_network(w.corpus, w.system, w.seed)


def translator_networks():
    return [translator_network(*key) for key in product(probed_pairs(), PROBED_ENCODERS, SEEDS)]


def translated_sets(corpus):
    return [*CORPORA[corpus].evaluation_sets, f"moved-{main_sets(corpus)[0]}"]
