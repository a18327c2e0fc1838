CHECKPOINTS = PROBING.checkpoints if PROBING else {}
WRD_TRAINING_SETS = ["train", *main_sets(FIRST)[:1]] if PROBING else []
# Dev first, then the test sets.
WRD_SETS = [*CORPORA[FIRST].evaluation_sets, *extra_sets()] if PROBING else []


def instance_count(split):
    counts = PROBING.instances
    return {"train": counts.train, WRD_SETS[0]: counts.dev}.get(split, counts.test)


def wrd_examples(folder):
    return [f"{OUT}/examples/{folder}/{split}" for split in ("train", "dev")]


def detector(corpus, system, condition, seed, folder="models"):
    return f"{OUT}/{folder}/probing/{corpus}/{PROBED}/{system}/{condition}/seed{seed}"


def detector_inputs(w):
    examples = f"wrd/{sharing_subwords(w.corpus, 'source')[0]}"
    if w.system in CHECKPOINTS:
        examples = f"pretrained/{w.system}"
        encoder = {"checkpoint": f"{OUT}/interim/pretrained/{w.system}"}
    elif w.condition == "nmt":
        encoder = {"translator": trained(translator(w.corpus, w.system, w.seed))}
    else:
        encoder = {"subwords": probing_subwords(FIRST, "source")}
    train, dev = wrd_examples(examples)
    return dict(train=train, dev=dev, **encoder)


def detector_shape(system, condition):
    if system in CHECKPOINTS:
        return None
    shape = shape_with(STUDY.models["wrd" if condition == "wrd" else "translation"], system)
    if condition == "untrained":
        # The control for a translation model's encoder has its size.
        return replace(
            shape, dropout=0.0, attention_dropout=0.0, word_dropout=0.0, label_smoothing=0.0
        )
    return shape


def detector_network(corpus, system, condition, seed):
    name = CHECKPOINTS.get(system, system)
    about = f"A detector of moved words in {PROBED}, on the encoder {name} ({condition})."
    return Network(
        detector(corpus, system, condition, seed),
        run_label("probing", corpus, PROBED, PROBED, name, int(seed), None, condition),
        f"detector on {name} ({condition}) in {corpus}",
        STUDY.models["wrd" if condition == "wrd" else "probe"],
        detector_shape(system, condition),
        Card(about, PROBED, None),
        facts=dict(unit=PROBING.unit, layer=PROBING.layer),
    )


def this_detector(w):
    return detector_network(w.corpus, w.system, w.condition, w.seed)


def detector_settings(w):
    network = this_detector(w)
    return network.settings(condition=w.condition, dropout=network.model.dropout)


def detector_env(w):
    return str(ROOT / "envs" / ("hf.yaml" if w.system in CHECKPOINTS else "torch.yaml"))


def detector_grid():
    for condition in PROBING.conditions if PROBING else []:
        if condition == "pretrained":
            yield from product([FIRST], CHECKPOINTS, ["pretrained", "untrained"], SEEDS)
        else:
            corpora = probed_pairs() if condition == "nmt" else [FIRST]
            yield from product(corpora, PROBED_ENCODERS, [condition], SEEDS)


# Every detector, under its folder of predictions.
DETECTORS = {detector(*key, "predictions"): detector_network(*key) for key in detector_grid()}
