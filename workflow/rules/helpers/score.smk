from wordorder.metrics.collection import key_file
from wordorder.metrics.labels import Evaluation, Hypotheses
from wordorder.nn.train.identity import digest

SYSTEMS = {"reordering": REORDERING_SYSTEMS, "smt": SMT_SYSTEMS, "probing": PROBED_ENCODERS}
# The corpora of each study that runs.
STUDIED = {"alignment": list(STUDY.gold)} if STUDY.gold else {}
STUDIED |= {name: section.corpora for name, section in STUDY.studies.items()}
TABLE_KINDS = {
    "wrd": ["scores", "layers", "distances", "breaks", "tests"],
    "alignment": ["scores", "tests"],
    "order": ["scores", "tests"],
}


def table(name):
    return f"{OUT}/tables/{name}.tsv"


def summaries(name):
    kinds = TABLE_KINDS.get(name, ["scores", "lengths", "tests"])
    return {kind: table(f"{name}-{kind}") for kind in kinds}


def summary_files(name):
    return summaries(name) | {"key": str(key_file(table(f"{name}-scores")))}


def statistics(study):
    """A folder for each language that the study writes."""
    targets = [(corpus, other_side(corpus, PROBED)) for corpus in probed_pairs()]
    written = targets if study == "probing" else sides(study)
    return [f"{OUT}/statistics/{study}/{corpus}/{lang}" for corpus, lang in written]


def outside_outputs(w):
    wanted = (w.study, w.corpus, w.lang)
    return [o for o in STUDY.outputs if (o.study, o.corpus, o.language) == wanted]


def hypotheses(w, name):
    """All that is scored on one set."""
    source = w.lang if w.study == "reordering" else other_side(w.corpus, w.lang)
    usual = "nmt" if w.study == "probing" else None

    def label(system, seed, condition=usual):
        return run_label(w.study, w.corpus, source, w.lang, system, seed, name, condition)

    def ours(system, seed, file, condition=usual):
        stem = f"{predictions(w.study, w.corpus, w.lang, system, seed)}/{file}"
        return Hypotheses(label(system, seed, condition), f"{stem}.txt", f"{stem}.detok.txt")

    if w.study == "reordering":
        yield Hypotheses(label("il", None), il(w.corpus, name, w.lang), None)
    runs = list(product(SYSTEMS[w.study], SEEDS))
    yield from (ours(system, seed, name) for system, seed in runs)
    if w.study == "probing" and name == main_sets(w.corpus)[0]:
        yield from (ours(system, seed, f"moved-{name}", "moved") for system, seed in runs)
    for output in outside_outputs(w):
        if STUDY.test_set_of(output) == (w.corpus, name):
            files = (output.file, None) if output.tokenized else (None, output.file)
            yield Hypotheses(label(output.name, None), *files, output.encoding, outside=True)


def evaluations(w):
    """A reorderer has the first reference's words, so it is scored against that one alone."""
    corpus = CORPORA[w.corpus]
    return [
        Evaluation(
            f"{w.corpus}/{name}",
            text(w.corpus, name, w.lang),
            raw_text(w.corpus, name, w.lang),
            [] if w.study == "reordering" else corpus.more_references(name, w.lang),
            list(hypotheses(w, name)),
        )
        for name in STUDY.scored_sets(w.study, w.corpus)
    ]


def scoring_inputs(w):
    sets, runs = evaluations(w), product(SYSTEMS[w.study], SEEDS)
    return dict(
        predictions=[predictions(w.study, w.corpus, w.lang, system, seed) for system, seed in runs],
        il=[il(w.corpus, name, w.lang) for name in HOLDOUT] if w.study == "reordering" else [],
        references=[path for each in sets for path in (each.reference, each.raw_reference)],
        more_references=theirs(*(path for each in sets for path in each.more_references)),
        outside=theirs(*(output.file for output in outside_outputs(w))),
    )


def reads_gold(study):
    return study == "alignment" or (study == "smt" and bool(source_models(STUDY)))


def users_files(study):
    """Every file from the user or from a download that bears on a study."""
    names = STUDIED[study]
    corpora = [CORPORA[name] for name in names]
    files = [path for c in names for part in parts(c) for path in located(c, part).files]
    files += [corpus.links for corpus in corpora]
    files += [STUDY.language(code).kytea_model for c in corpora for code in c.languages]
    files += [
        p for c in corpora for r in c.references.values() for some in r.values() for p in some
    ]
    files += [output.file for output in STUDY.outputs if output.study == study]
    if study != "probing":
        files += checkpoint_files()
    if reads_gold(study):
        files += [path for name in names if name in STUDY.gold for path in gold_files(name)]
    if study == "smt":
        files += SMT.language_model.arpa.values()
    if study == "probing":
        files += [PROBING.codes, *(p for t in PROBING.extra_tests.values() for p in (t.x, t.y))]
    return list(dict.fromkeys(filter(None, files)))


NETWORKS = {
    "reordering": reordering_networks(),
    "smt": smt_networks(),
    "probing": [*translator_networks(), *DETECTORS.values()],
}


def study_key(study):
    """Hash the config and the data that a study's scores follow from."""
    corpora = [CORPORA[name] for name in STUDIED[study]]
    aligner = ALIGNER.files("align") if not ALIGNER.is_built_in else []
    linked = [STUDY.alignment, STUDY.il, hash_files(aligner)] if study != "probing" else None
    given = plain(
        study=STUDY.studies.get(study) or STUDIED[study],
        corpora=corpora if reads_gold(study) else [replace(c, gold=None) for c in corpora],
        outputs=[output for output in STUDY.outputs if output.study == study],
        shared=[STUDY.text, STUDY.data_seed, SEEDS, STUDY.resamples],
        linked=linked
        and [*linked, study != "alignment" and list(map(aligned_apart, STUDIED[study]))],
        networks=[(network.model, network.code()) for network in NETWORKS.get(study, [])],
        # A download's path follows from its URL and checksum.
        files=[content_of(p) for p in users_files(study) if not p.startswith("downloads/")],
    )
    return digest(given)


def summary_settings(study, baselines, column="system", conditions=None):
    """Runs are tested against those with a baseline in `column` that are otherwise alike."""
    return lambda w: plain(
        column=column,
        baselines=baselines,
        conditions=conditions,
        omit=[] if study == "reordering" else ["exact", "permutation"],
        resamples=STUDY.resamples,
        key=study_key(study),
    )
