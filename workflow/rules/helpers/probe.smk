# The source is always the probed language. The first corpus supplies the WRD instances.

PROBING = STUDY.get("probing")
FIRST = PROBING["corpora"][0] if PROBING else "none"
PROBED = PROBING["language"] if PROBING else "none"
CHECKPOINTS = {folder_name(name): name for name in PROBING["pretrained"]} if PROBING else {}
SIDES = ["source", "target"]
WRD_TABLES = ["scores", "layers", "distances", "breaks", "tests"]


def probed_pairs():
    """The corpora that get translation models."""
    translates = PROBING and "nmt" in PROBING["conditions"]
    return [c for c in PROBING["corpora"] if len(languages(c)) == 2] if translates else []


def probing_text(corpus, split, side):
    return f"{OUT}/interim/{corpus}/probing/{split}.{side}"


def side_language(corpus, side):
    return PROBED if side == "source" else other_side(corpus, PROBED)


def probing_text_inputs(w):
    targets = [truecaser(w.corpus, lang) for lang in languages(w.corpus) if lang != PROBED]
    # The first corpus was cleared of its own dev and test sentences when it was split.
    others = evaluation_splits(FIRST) if w.split == "train" and w.corpus != FIRST else []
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
    if PROBING["unit"] == "piece" and corpus != FIRST:
        if side == "target":
            return corpus, [side]
        corpus = FIRST
    return corpus, SIDES[: len(languages(corpus))]


def probing_codes(corpus, side):
    owner, shared = sharing_subwords(corpus, side)
    name = "imported" if owner == FIRST and PROBING["codes"] else "+".join(shared)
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


def instances(name, extension):
    return f"{OUT}/wrd/{name}.{extension}"


def extra_sets():
    return [f"extra-{name}" for name in PROBING["extra_tests"]]


def wrd_sets():
    """Dev first, then the test sets."""
    return [*evaluation_splits(FIRST), *extra_sets()] if PROBING else []


def wrd_examples(w, name):
    """The instances, numbered as this detector's encoder reads them."""
    if w.system in CHECKPOINTS:
        return f"{OUT}/examples/pretrained/{w.system}/{name}"
    return f"{OUT}/examples/wrd/{sharing_subwords(w.corpus, 'source')[0]}/{name}"


def translator(corpus, system, seed):
    return f"{OUT}/models/probing/{corpus}/{other_side(corpus, PROBED)}/{system}/seed{seed}"


def detector(corpus, system, condition, seed, folder="models"):
    return f"{OUT}/{folder}/probing/{corpus}/{PROBED}/{system}/{condition}/seed{seed}"


def detector_inputs(w):
    if w.system in CHECKPOINTS:
        encoder = {"checkpoint": f"{OUT}/interim/pretrained/{w.system}"}
    elif w.condition == "nmt":
        encoder = {"translator": translator(w.corpus, w.system, w.seed)}
    else:
        encoder = {"subwords": probing_subwords(FIRST, "source")}
    return dict(train=wrd_examples(w, "train"), dev=wrd_examples(w, wrd_sets()[0]), **encoder)


def detector_settings(w):
    if w.condition == "wrd":
        return training_settings("wrd", w, encoder=w.system)
    if w.condition == "untrained" and w.system not in CHECKPOINTS:
        # The control for a translation model's encoder has its shape.
        shape = {key: STUDY["models"]["translation"][key] for key in SHAPE_KEYS}
        return training_settings("probe", w, frozen=shape | {"encoder": w.system})
    return training_settings("probe", w)


def detector_env(w):
    return str(ROOT / "envs" / ("hf.yaml" if w.system in CHECKPOINTS else "torch.yaml"))


def detectors(folder="models"):
    """The label of every detector, under its folder of models or of predictions."""
    grid = []
    for condition in PROBING["conditions"] if PROBING else []:
        if condition == "pretrained":
            grid += product([FIRST], CHECKPOINTS, ["pretrained", "untrained"], SEEDS)
        else:
            corpora = probed_pairs() if condition == "nmt" else [FIRST]
            grid += product(corpora, PROBING["encoders"], [condition], SEEDS)
    return {
        detector(corpus, system, condition, seed, folder): run_label(
            "probing",
            corpus,
            PROBED,
            PROBED,
            CHECKPOINTS.get(system, system),
            seed,
            None,
            condition,
        )
        for corpus, system, condition, seed in grid
    }


def translation_runs(conditions):
    """Label the translation models' outputs. `conditions` names the dev and test sets' own."""
    runs = {}
    for corpus in probed_pairs():
        target, (dev, test) = other_side(corpus, PROBED), evaluation_splits(corpus)
        sets = {"dev": (dev, dev), "test": (test, test), "moved": (f"moved-{dev}", dev)}
        for key, system, seed in product(conditions, PROBING["encoders"], SEEDS):
            name, split = sets[key]
            runs[statistics("probing", corpus, target, system, seed, name)] = run_label(
                "probing", corpus, PROBED, target, system, seed, split, conditions[key]
            )
    return runs


def probing_models():
    translators = {
        translator(corpus, system, seed): run_label(
            "probing", corpus, PROBED, other_side(corpus, PROBED), system, seed, None, "nmt"
        )
        for corpus in probed_pairs()
        for system, seed in product(PROBING["encoders"], SEEDS)
    }
    return translators | detectors()


TRANSLATED = translation_runs({"dev": "nmt", "test": "nmt"})
MOVED = translation_runs({"dev": "clean", "moved": "moved"})
