# The reordering study: how well can a model turn IL back into the real sentence?


include: "helpers/reorder.smk"


rule reordering_examples:
    """Encode IL and the real sentences, for one kind of network."""
    input:
        texts=[text("{corpus}", split, "{lang}") for split in ("train", "dev")],
        orders=[il("{corpus}", split, "{lang}.order") for split in ("train", "dev")],
        subwords=rules.subwords.output.subwords,
    output:
        examples=[
            directory(reordering_data("{corpus}", "{lang}", "{system}")[split])
            for split in ("train", "dev")
        ],
    log:
        logs("reordering_examples/{corpus}.{lang}.{system}"),
    benchmark:
        benchmarks("reordering_examples/{corpus}.{lang}.{system}")
    conda:
        examples_env
    threads: POOL
    resources:
        **needs(2000, 2),
    params:
        settings=lambda w: plain(reorderer=examples_of(w).reference, to_il=w.system == PREORDER),
        code=code("reordering_examples", lambda w: examples_of(w).files("example")),
    script:
        "../scripts/reordering_examples.py"


rule train_reorderer:
    """Train a network to turn IL into the real sentence."""
    input:
        **reordering_data("{corpus}", "{lang}", "{system}"),
    output:
        network=directory(trained(reorderer("{corpus}", "{lang}", "{system}", "{seed}"))),
    log:
        logs("train_reorderer/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("train_reorderer/{corpus}.{lang}.{system}.{seed}")
    priority: LONG
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS.threads
    resources:
        **TRAINING,
    params:
        settings=lambda w: this_reorderer(w).settings(reorderer=COMPONENTS[w.system].reference),
        code=lambda w: this_reorderer(w).code(),
    script:
        "../scripts/train_reorderer.py"


rule reorderer_folder:
    """Give a network its model folder, which says what it is and how it is searched."""
    input:
        network=lambda w: trained(this_reorderer(w).folder),
        profile=profile("{corpus}", "{lang}"),
    output:
        model=directory(reorderer("{corpus}", "{lang}", "{system}", "{seed}")),
    log:
        logs("reorderer_folder/{corpus}.{lang}.{system}.{seed}"),
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=lambda w: this_reorderer(w).folder_settings(),
        code=code("model_folder"),
    script:
        "../scripts/model_folder.py"


rule reorder:
    """Reorder the IL of the hold-out."""
    input:
        model=rules.reorderer_folder.output.model,
        texts=[il("{corpus}", split, "{lang}") for split in HOLDOUT],
    output:
        predictions=directory(predictions("reordering", "{corpus}", "{lang}", "{system}", "{seed}")),
    log:
        logs("reorder/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("reorder/{corpus}.{lang}.{system}.{seed}")
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS.threads
    resources:
        **DECODING,
    params:
        settings=lambda w: plain(sets=HOLDOUT, constrained=REORDERING_SYSTEMS[w.system].constrained),
        code=code("reorder", lambda w: search_files(COMPONENTS[w.system])),
    script:
        "../scripts/reorder.py"
