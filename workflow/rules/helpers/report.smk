from wordorder.metrics import collection
from wordorder.report.contents import figure_titles, table_titles
from wordorder.report.samples import ReorderingSample, Samples, TranslationSample, WrdSample

# What each study's tables of scores are called.
SUMMARIES = {
    "alignment": ["alignment"],
    "reordering": ["reordering"],
    "smt": ["smt", "order"] if source_models(STUDY) else ["smt"],
    "probing": ["wrd", "translation", "moved"] if probed_pairs() else ["wrd"],
}
ASKED_FOR = {name: study for study in STUDIED for name in SUMMARIES[study]}
SCORED = {table(f"{name}-scores"): study for name, study in ASKED_FOR.items() if name != "moved"}
MODELS = {network.folder: network for networks in NETWORKS.values() for network in networks}
TRAININGS = [network.planned() for network in MODELS.values()] if workflow.is_main_process else []
RESULTS = [path for name in ASKED_FOR for path in summaries(name).values()]


def study_target(study):
    def files(wildcards):
        if study == "alignment" and not STUDY.gold:
            raise WorkflowError("No corpus has human links. Add `gold:` to one in the config.")
        if study not in STUDIED:
            raise WorkflowError(f"The config has no `{study}:` section. Add `{study}: {{}}` to it.")
        tables = [table(f"{name}-scores") for name in SUMMARIES[study]]
        return [*tables, *moses_files()] if study == "smt" else tables

    return files


def refresh_scores():
    """Whatever the target, let scores.tsv have just the rows of the present config and data."""
    keys = {path: study_key(study) for path, study in SCORED.items()}
    collection.refresh_scores(keys, Path(OUT, "scores.tsv"))


def corpus_counts():
    """What each file of line counts is about."""
    counts = {}
    for name, corpus in CORPORA.items():
        counts[f"{OUT}/corpus/{name}/stats.json"] = dict(corpus=name, text="corpus")
        for test in corpus.tests:
            counts[interim(name, f"overlap/{test}.json")] = dict(corpus=name, text=f"test {test}")
    for corpus, lang in sides("smt"):
        if lang in SMT.language_model.text:
            label = dict(corpus=corpus, text=f"monolingual {lang}")
            counts[text(corpus, "monolingual", f"{lang}.json")] = label
    if PROBING:
        for corpus in [FIRST, *probed_pairs()]:
            label = dict(corpus=corpus, text="probing train")
            counts[probing_text(corpus, "train", "json")] = label
        for split in ["train", *CORPORA[FIRST].evaluation_sets]:
            counts[instances(split, "json")] = dict(corpus=FIRST, text=f"WRD {split}")
    return counts


def il_counts():
    return {
        il(corpus, split, f"{lang}.json"): dict(corpus=corpus, language=lang, split=split)
        for (corpus, lang), split in product(sides("reordering"), ["train", "test"])
    }


def input_files():
    files = [path for c in CORPORA for part in parts(c) for path in located(c, part).files]
    files += [path for study in STUDIED for path in users_files(study)]
    return list(dict.fromkeys(files))


def first_outputs(study, corpus, lang, file):
    folders = {name: predictions(study, corpus, lang, name, SEEDS[0]) for name in SYSTEMS[study]}
    return {name: f"{folder}/{file}" for name, folder in folders.items()}


def samples():
    """The files from which the page takes its examples. The tables of scores depend on them all."""
    reordering = [
        ReorderingSample(
            corpus,
            lang,
            source=text(corpus, "test", other_side(corpus, lang)),
            target=text(corpus, "test", lang),
            links=links(corpus, "test"),
            il=il(corpus, "test", lang),
            flip=lang == languages(corpus)[0],
            outputs=first_outputs("reordering", corpus, lang, "test.txt"),
        )
        for corpus, lang in sides("reordering")
    ]
    translation = [
        TranslationSample(
            corpus,
            lang,
            source=raw_text(corpus, main_sets(corpus)[1], other_side(corpus, lang)),
            reference=raw_text(corpus, main_sets(corpus)[1], lang),
            outputs=first_outputs("smt", corpus, lang, f"{main_sets(corpus)[1]}.detok.txt"),
        )
        for corpus, lang in sides("smt")
    ]
    wrd = [
        WrdSample(network.label, instances(WRD_SETS[1], "x"), instances(WRD_SETS[1], "y"), folder)
        for folder, network in DETECTORS.items()
    ]
    return Samples(reordering, translation, wrd)


def shown(paths, caption, category):
    """Flag outputs for `snakemake --report`."""
    caption = str(ROOT / "workflow" / "report" / f"{caption}.rst")
    return [report(path, caption=caption, category=category) for path in paths]
