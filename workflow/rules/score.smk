# Scores of any system that writes text.


def prediction(study, corpus, lang, system, seed, split):
    """A system's output in the language `lang`."""
    return f"{OUT}/predictions/{study}/{corpus}/{lang}/{system}/seed{seed}/{split}.txt"


def statistics(study, corpus, lang, system, seed, split):
    return f"{OUT}/statistics/{study}/{corpus}/{lang}/{system}/seed{seed}/{split}.npz"


def run_label(study, corpus, source, target, system, seed, split, condition=None):
    """The cells of scores.tsv that say what was scored."""
    testset = f"{corpus}/{split}"
    return plain(
        dict(study=study, corpus=corpus, source=source, target=target, system=system),
        dict(condition=condition, testset=testset, seed=seed),
    )


def summaries(name):
    return {kind: f"{OUT}/tables/{name}-{kind}.tsv" for kind in ("scores", "lengths", "tests")}


rule score_text:
    """Compute each metric's statistics for every sentence, which makes resampling cheap."""
    input:
        hypotheses=prediction("{study}", "{corpus}", "{lang}", "{system}", "{seed}", "{split}"),
        references=text("{corpus}", "{split}", "{lang}"),
    output:
        statistics("{study}", "{corpus}", "{lang}", "{system}", "{seed}", "{split}"),
    log:
        f"{OUT}/logs/score_text/{{study}}.{{corpus}}.{{lang}}.{{system}}.{{seed}}.{{split}}.log",
    benchmark:
        f"{OUT}/benchmarks/score_text/{{study}}.{{corpus}}.{{lang}}.{{system}}.{{seed}}.{{split}}.tsv"
    conda:
        "../../envs/text.yaml"
    params:
        code=code("score_text"),
    script:
        "../scripts/score_text.py"
