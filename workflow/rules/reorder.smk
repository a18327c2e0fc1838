# The reordering study: how well can a model turn IL back into the real sentence?


REORDERER = paths.model("{task}", "{corpus}", "{lang}", "{system}", "{seed}")
CHECKPOINTS = reorderers.checkpoints | aligner.checkpoints


rule reordering_examples:
    """Encode IL and the real sentences, for one kind of network."""
    input:
        text=paths.texts("{corpus}", FITTED, "{lang}"),
        orders=lambda w: [paths.il(w.corpus, s, f"{w.lang}.order", w.task) for s in FITTED],
        subwords=rules.subwords.output.folder,
    output:
        folder=[
            directory(each) for each in paths.examples("{task}/{corpus}/{lang}/{system}").values()
        ],
    conda:
        reorderers.examples_env
    threads: LIMITS.threads
    resources:
        **needs(2000, 2),
    params:
        call=["reorder.examples:write_reordering_examples"],
        settings=lambda w: plain(
            reorderer=reorderers.component(w.system).reference, to_il=w.system == PREORDER
        ),
        code=lambda w: hash_files(reorderers.component(w.system).files("example")),
    script:
        "../scripts/call.py"


rule pin_checkpoint:
    """Fetch a checkpoint that a reorderer or an aligner reads into the hub's cache, and note its revision."""
    input:
        files=lambda w: users_inputs(files_in(CHECKPOINTS[w.part])),
    output:
        checkpoint=paths.pinned("{part}"),
    localrule: True
    conda:
        "../../envs/hf.yaml"
    resources:
        **needs(8000, minutes=120),
    params:
        call=["nn.pretrained:pin"],
        settings=lambda w: plain(name=CHECKPOINTS[w.part]),
    script:
        "../scripts/call.py"


rule encoder_states:
    """Compute a frozen encoder's state for each word of the training and dev text."""
    input:
        checkpoint=rules.pin_checkpoint.output.checkpoint,
        texts=reorderers.states_texts,
    output:
        states=reorderers.states("{corpus}", "{lang}", "{form}", "{part}"),
    conda:
        "../../envs/hf.yaml"
    threads: LIMITS.threads
    resources:
        **needs(6000, 0, 30, 15, min(1, LIMITS.gpus)),
    params:
        call=["nn.frozen:write_states"],
        settings=lambda w: plain(language=w.lang),
    script:
        "../scripts/call.py"


rule train_reorderer:
    """Train a network to turn IL into the real sentence."""
    input:
        unpack(lambda w: reorderers.data(w.task, w.corpus, w.lang, w.system)),
    output:
        folder=directory(paths.trained(REORDERER)),
    priority: LONG
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS.threads
    resources:
        **needs.training(reorderers.reorderer),
    params:
        call=["reorder.training:train_reorderer"],
        settings=lambda w: reorderers.reorderer(w).settings(),
        code=lambda w: reorderers.reorderer(w).code(),
    script:
        "../scripts/call.py"


rule reorder:
    """Reorder the IL of the hold-out."""
    input:
        model=REORDERER,
        texts=[paths.il("{corpus}", split, "{lang}") for split in HOLDOUT],
    output:
        predictions=directory(paths.predictions(REORDERER)),
    conda:
        reorderers.env
    threads: LIMITS.threads
    resources:
        **needs.decoding(),
    params:
        call=["reorder.prediction:reorder_sets"],
        settings=lambda w: plain(sets=HOLDOUT, constrained=reorderers.systems[w.system].constrained),
        code=lambda w: hash_files(reorderers.search_files(w.system)),
    script:
        "../scripts/call.py"
