# The reordering study: how well can a model turn IL back into the real sentence?


include: "helpers/reorder.smk"


rule reordering_examples:
    """Number the pieces of IL and of the real sentences, for one kind of network."""
    input:
        text=text("{corpus}", "{split}", "{lang}"),
        order=rules.intermediate_language.output.order,
        subwords=rules.subwords.output[0],
    output:
        directory(f"{OUT}/examples/reordering/{{corpus}}/{{lang}}/{{kind}}/{{split}}"),
    log:
        logs("reordering_examples/{corpus}.{lang}.{kind}.{split}"),
    benchmark:
        benchmarks("reordering_examples/{corpus}.{lang}.{kind}.{split}")
    conda:
        "../../envs/text.yaml"
    threads: pool_for_training
    resources:
        **needs(2000, 2),
    params:
        settings=lambda w: plain(
            kind=w.kind.replace("preorder", "pointer"), to_il=w.kind == "preorder"
        ),
        code=code("reordering_examples"),
    script:
        "../scripts/reordering_examples.py"


rule train_reorderer:
    """Train a transformer or a pointer to turn IL into the real sentence."""
    input:
        **reordering_data("{corpus}", "{lang}", "{kind}"),
    output:
        directory(reorderer("{corpus}", "{lang}", "{kind,transformer|pointer}", "{seed}")),
    log:
        logs("train_reorderer/{corpus}.{lang}.{kind}.{seed}"),
    benchmark:
        benchmarks("train_reorderer/{corpus}.{lang}.{kind}.{seed}")
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS["threads"]
    resources:
        **TRAINING,
    params:
        settings=lambda w: training_settings(w.kind, w, kind=w.kind),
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
        logs("constrain_transformer/{corpus}.{lang}.{seed}"),
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        code=code("copy_model"),
    script:
        "../scripts/copy_model.py"


rule reorder:
    """Reorder the IL of a held-out split."""
    input:
        model=reorderer("{corpus}", "{lang}", "{system}", "{seed}"),
        text=il("{corpus}", "{split}", "{lang}"),
    output:
        prediction("reordering", "{corpus}", "{lang}", "{system}", "{seed}", "{split}"),
    log:
        logs("reorder/{corpus}.{lang}.{system}.{seed}.{split}"),
    benchmark:
        benchmarks("reorder/{corpus}.{lang}.{system}.{seed}.{split}")
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS["threads"]
    resources:
        **DECODING,
    params:
        settings=lambda w: reorderer_settings(w.system),
        code=code("reorder"),
    script:
        "../scripts/reorder.py"


use rule score_text as score_il with:
    input:
        hypotheses=il("{corpus}", "{split}", "{lang}"),
        references=text("{corpus}", "{split}", "{lang}"),
    output:
        il_statistics("{corpus}", "{lang}", "{split}"),
    log:
        logs("score_il/{corpus}.{lang}.{split}"),
    benchmark:
        benchmarks("score_il/{corpus}.{lang}.{split}")


rule summarise_reordering:
    """Give each score its interval, split it by length, and test it against the baselines."""
    input:
        list(reordering_runs()),
    output:
        **summaries("reordering"),
    log:
        logs("summarise_reordering"),
    benchmark:
        benchmarks("summarise_reordering")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(mb_per_mb=30, minutes_per_mb=1),
    params:
        settings=summary_settings(reordering_runs(), ["il", "transformer"], omit=[]),
        code=code("summarise_text"),
    script:
        "../scripts/summarise_text.py"
