from wordorder.metrics.collection import collect_scores, is_stale
from wordorder.report.contents import figure_titles, table_titles

# What each study's tables of scores are called.
SUMMARIES = {
    "reordering": ["reordering"],
    "smt": ["smt"],
    "probing": ["wrd", *["translation", "moved"] * bool(probed_pairs())],
}
ASKED_FOR = [name for study in STUDIES if study in STUDY for name in SUMMARIES[study]]
SCORED = [table(f"{name}-scores") for name in ASKED_FOR if name != "moved"]


def study_target(study):
    def tables(wildcards):
        if study not in STUDY:
            raise WorkflowError(f"The config has no `{study}:` section. Add `{study}: {{}}` to it.")
        return [table(f"{name}-scores") for name in SUMMARIES[study]]

    return tables


def refresh_scores():
    """After a run of one study alone, let scores.tsv have all that has been scored so far."""
    done = [path for path in SCORED if Path(path).exists()]
    if is_stale(f"{OUT}/scores.tsv", done):
        collect_scores(done, f"{OUT}/scores.tsv")


def corpus_counts():
    """What each file of line counts is about."""
    counts = {f"{OUT}/corpus/{c}/stats.json": dict(corpus=c, text="corpus") for c in CORPORA}
    for corpus, lang in sides("smt"):
        if lang in SMT["language_model"]["text"]:
            label = dict(corpus=corpus, text=f"monolingual {lang}")
            counts[text(corpus, "monolingual", f"{lang}.json")] = label
    if PROBING:
        for corpus in [FIRST, *probed_pairs()]:
            counts[probing_text(corpus, "train", "json")] = dict(
                corpus=corpus, text="probing train"
            )
        for split in ["train", *evaluation_splits(FIRST)]:
            counts[instances(split, "json")] = dict(corpus=FIRST, text=f"WRD {split}")
    return counts


def il_counts():
    return {
        il(corpus, split, f"{lang}.json"): dict(corpus=corpus, language=lang, split=split)
        for (corpus, lang), split in product(sides("reordering"), ["train", "test"])
    }


def input_files():
    """Every file that comes from the user or from a download."""
    files = [path for c in CORPORA for part in parts(c) for path in located(c, part).files]
    files += [corpus.get("links") for corpus in CORPORA.values()]
    if SMT:
        files += SMT["language_model"]["arpa"].values()
    if PROBING:
        files += [
            PROBING["codes"],
            *(p for t in PROBING["extra_tests"].values() for p in t.values()),
        ]
    return list(dict.fromkeys(filter(None, files)))


def examples():
    """The files from which the page takes its examples."""
    reordering = [
        dict(
            title=f"{lang} in {corpus}",
            files=dict(
                source=text(corpus, "test", other_side(corpus, lang)),
                target=text(corpus, "test", lang),
                links=links(corpus, "test"),
                il=il(corpus, "test", lang),
            ),
            outputs={
                system: prediction("reordering", corpus, lang, system, SEEDS[0], "test")
                for system in STUDY["reordering"]["systems"]
            },
            flip=lang == languages(corpus)[0],
        )
        for corpus, lang in sides("reordering")
    ]
    wrd = [
        dict(
            title=f"{label['system']} ({label['condition']})",
            x=instances(wrd_sets()[1], "x"),
            y=instances(wrd_sets()[1], "y"),
            predictions=folder,
        )
        for folder, label in list(detectors("predictions").items())[:1]
    ]
    return dict(reordering=reordering, wrd=wrd)


def example_files():
    chosen = examples()
    files = [p for e in chosen["reordering"] for p in (e["files"] | e["outputs"]).values()]
    return files + [e[key] for e in chosen["wrd"] for key in ("x", "y", "predictions")]


def shown(paths, caption, category):
    """Flag outputs for `snakemake --report`."""
    caption = str(ROOT / "workflow" / "report" / f"{caption}.rst")
    return [report(path, caption=caption, category=category) for path in paths]


MODELS = reordering_models() | smt_models() | probing_models()
# The study as the report knows it: without what may change and rerun nothing.
DESCRIBED = {key: value for key, value in STUDY.items() if key not in ("resources", "mirror")}
RESULTS = [
    *(
        path
        for name in ASKED_FOR
        for path in (summaries(name, WRD_TABLES) if name == "wrd" else summaries(name)).values()
    ),
    *map(table, ["corpus", "il", "models", "training"]),
]
