def prediction(study, corpus, lang, system, seed, split):
    """A system's output in the language `lang`."""
    return f"{OUT}/predictions/{study}/{corpus}/{lang}/{system}/seed{seed}/{split}.txt"


def statistics(study, corpus, lang, system, seed, split):
    return f"{OUT}/statistics/{study}/{corpus}/{lang}/{system}/seed{seed}/{split}.npz"


def run_label(study, corpus, source, target, system, seed, split=None, condition=None):
    """The cells of scores.tsv that say what was scored or trained."""
    return plain(
        dict(study=study, corpus=corpus, source=source, target=target, system=system),
        dict(condition=condition, testset=split and f"{corpus}/{split}", seed=seed),
    )


def table(name):
    return f"{OUT}/tables/{name}.tsv"


def summaries(name, kinds=("scores", "lengths", "tests")):
    return {kind: table(f"{name}-{kind}") for kind in kinds}


def summary_settings(runs, baselines, column="system", omit=("exact", "permutation")):
    """Runs are tested against those with a baseline in `column` that are otherwise alike."""
    settings = dict(column=column, baselines=baselines, omit=omit, resamples=STUDY["resamples"])
    return plain(settings, runs=list(runs.values()))
