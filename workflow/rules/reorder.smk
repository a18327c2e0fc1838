# The reordering study: how well can a model turn IL back into the real sentence?


def reorderer(corpus, lang, system, seed):
    return f"{OUT}/models/reordering/{corpus}/{lang}/{system}/seed{seed}"


def network(system):
    return system.removesuffix("-constrained")


def il_statistics(corpus, lang, split):
    return f"{OUT}/statistics/reordering/{corpus}/{lang}/il/{split}.npz"


def reordering_runs():
    """The label of everything that this study scores, under the file of its statistics."""
    runs = {}
    for corpus in STUDY["reordering"]["corpora"]:
        for lang, split in product(languages(corpus), HOLDOUT):
            label = partial(run_label, "reordering", corpus, lang, lang, split=split)
            runs[il_statistics(corpus, lang, split)] = label("il", None)
            for system, seed in product(STUDY["reordering"]["systems"], SEEDS):
                runs[statistics("reordering", corpus, lang, system, seed, split)] = label(
                    system, seed
                )
    return runs


rule reordering_examples:
    """Number the pieces of IL and of the real sentences, for one kind of network."""
    input:
        text=text("{corpus}", "{split}", "{lang}"),
        order=rules.intermediate_language.output.order,
        subwords=rules.subwords.output[0],
    output:
        directory(f"{OUT}/examples/reordering/{{corpus}}/{{lang}}/{{kind}}/{{split}}"),
    log:
        f"{OUT}/logs/reordering_examples/{{corpus}}.{{lang}}.{{kind}}.{{split}}.log",
    benchmark:
        f"{OUT}/benchmarks/reordering_examples/{{corpus}}.{{lang}}.{{kind}}.{{split}}.tsv"
    conda:
        "../../envs/text.yaml"
    params:
        settings=lambda w: plain(kind=w.kind, to_il=False),
        code=code("reordering_examples"),
    script:
        "../scripts/reordering_examples.py"


rule train_reorderer:
    """Train a transformer or a pointer to turn IL into the real sentence."""
    input:
        train=f"{OUT}/examples/reordering/{{corpus}}/{{lang}}/{{kind}}/train",
        dev=f"{OUT}/examples/reordering/{{corpus}}/{{lang}}/{{kind}}/dev",
        subwords=rules.subwords.output[0],
    output:
        directory(reorderer("{corpus}", "{lang}", "{kind,transformer|pointer}", "{seed}")),
    log:
        f"{OUT}/logs/train_reorderer/{{corpus}}.{{lang}}.{{kind}}.{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_reorderer/{{corpus}}.{{lang}}.{{kind}}.{{seed}}.tsv"
    conda:
        "../../envs/torch.yaml"
    threads: STUDY["model_threads"]
    params:
        settings=lambda w: training_settings(w.kind, w),
        code=code("train_reorderer"),
    script:
        "../scripts/train_reorderer.py"


rule constrain_transformer:
    """Give the constrained transformer a folder of its own, with the very same weights."""
    input:
        reorderer("{corpus}", "{lang}", "transformer", "{seed}"),
    output:
        directory(reorderer("{corpus}", "{lang}", "transformer-constrained", "{seed}")),
    log:
        f"{OUT}/logs/constrain_transformer/{{corpus}}.{{lang}}.{{seed}}.log",
    conda:
        "../../envs/text.yaml"
    params:
        code=code("copy_model"),
    script:
        "../scripts/copy_model.py"


rule reorder:
    """Reorder the IL of a held-out split."""
    input:
        model=reorderer("{corpus}", "{lang}", "{system}", "{seed}"),
        text=rules.intermediate_language.output.text,
    output:
        prediction("reordering", "{corpus}", "{lang}", "{system}", "{seed}", "{split}"),
    log:
        f"{OUT}/logs/reorder/{{corpus}}.{{lang}}.{{system}}.{{seed}}.{{split}}.log",
    benchmark:
        f"{OUT}/benchmarks/reorder/{{corpus}}.{{lang}}.{{system}}.{{seed}}.{{split}}.tsv"
    conda:
        "../../envs/torch.yaml"
    threads: STUDY["model_threads"]
    params:
        settings=lambda w: decoding_settings(
            network(w.system), constrained=w.system != "transformer"
        ),
        code=code("reorder"),
    script:
        "../scripts/reorder.py"


use rule score_text as score_il with:
    input:
        hypotheses=rules.intermediate_language.output.text,
        references=text("{corpus}", "{split}", "{lang}"),
    output:
        il_statistics("{corpus}", "{lang}", "{split}"),
    log:
        f"{OUT}/logs/score_il/{{corpus}}.{{lang}}.{{split}}.log",
    benchmark:
        f"{OUT}/benchmarks/score_il/{{corpus}}.{{lang}}.{{split}}.tsv"


rule summarise_reordering:
    """Give each score its interval, split it by length, and test it against the baseline."""
    input:
        lambda w: list(reordering_runs()),
    output:
        **summaries("reordering"),
    log:
        f"{OUT}/logs/summarise/reordering.log",
    conda:
        "../../envs/text.yaml"
    params:
        settings=lambda w: plain(
            runs=list(reordering_runs().values()),
            column="system",
            baselines=["il", "transformer"],
            omit=[],
            resamples=STUDY["resamples"],
        ),
        code=code("summarise_text"),
    script:
        "../scripts/summarise_text.py"
