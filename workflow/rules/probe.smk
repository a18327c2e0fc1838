# Word reordering detection: can a model tell which token was moved, and from where?


include: "helpers/probe.smk"


wildcard_constraints:
    condition="wrd|nmt|untrained|pretrained",


rule sample_wrd:
    """Move one token in sentences of a split of the first corpus."""
    input:
        text=probing_text(FIRST, "{split}", "source"),
        codes=lambda w: probing_codes(FIRST, "source") if PROBING.unit == "piece" else [],
    output:
        x=instances("{split}", "x"),
        y=instances("{split}", "y"),
        stats=instances("{split}", "json"),
    log:
        logs("sample_wrd/{split}"),
    benchmark:
        benchmarks("sample_wrd/{split}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(2000, minutes=30),
    params:
        settings=lambda w: plain(
            count=instance_count(w.split),
            language=STUDY.language(PROBED),
            cleaning=Cleaning(STUDY.text.max_tokens),
            seed=f"{STUDY.data_seed} {w.split}",
        ),
        code=code("sample_wrd"),
    script:
        "../scripts/sample_wrd.py"


rule import_wrd:
    """Take a test set that the user has already."""
    input:
        x=lambda w: as_input(PROBING.extra_tests[w.part].x),
        y=lambda w: as_input(PROBING.extra_tests[w.part].y),
    output:
        x=instances("extra-{part}", "x"),
        y=instances("extra-{part}", "y"),
    log:
        logs("import_wrd/{part}"),
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        code=code("import_wrd"),
    script:
        "../scripts/import_wrd.py"


rule wrd_examples:
    """Encode the training and dev instances in one corpus's subwords."""
    input:
        xs=[instances(name, "x") for name in WRD_TRAINING_SETS],
        ys=[instances(name, "y") for name in WRD_TRAINING_SETS],
        subwords=lambda w: probing_subwords(w.corpus, "source"),
    output:
        examples=[directory(folder) for folder in wrd_examples("wrd/{corpus}")],
    log:
        logs("wrd_examples/{corpus}"),
    benchmark:
        benchmarks("wrd_examples/{corpus}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(2000, 2),
    params:
        settings=lambda w: plain(unit=PROBING.unit),
        code=code("wrd_examples"),
    script:
        "../scripts/wrd_examples.py"


rule fetch_checkpoint:
    """Copy a Hugging Face checkpoint from the hub or from the user's folder."""
    input:
        files=lambda w: theirs(
            *sorted(str(p) for p in Path(CHECKPOINTS[w.system]).glob("*") if p.is_file())
        ),
    output:
        checkpoint=directory(f"{OUT}/interim/pretrained/{{system}}"),
    log:
        logs("fetch_checkpoint/{system}"),
    benchmark:
        benchmarks("fetch_checkpoint/{system}")
    localrule: True
    conda:
        "../../envs/hf.yaml"
    resources:
        **needs(8000, minutes=120),
    params:
        settings=lambda w: plain(name=CHECKPOINTS[w.system]),
        code=code("fetch_checkpoint"),
    script:
        "../scripts/fetch_checkpoint.py"


rule pretrained_examples:
    """Encode the training and dev instances in a checkpoint's subwords."""
    input:
        xs=[instances(name, "x") for name in WRD_TRAINING_SETS],
        ys=[instances(name, "y") for name in WRD_TRAINING_SETS],
        checkpoint=rules.fetch_checkpoint.output.checkpoint,
    output:
        examples=[directory(folder) for folder in wrd_examples("pretrained/{system}")],
    log:
        logs("pretrained_examples/{system}"),
    benchmark:
        benchmarks("pretrained_examples/{system}")
    conda:
        "../../envs/hf.yaml"
    resources:
        **needs(3000),
    params:
        code=code("pretrained_examples"),
    script:
        "../scripts/pretrained_examples.py"


rule train_detector:
    """Train a detector with its encoder (wrd), or one on every layer of a frozen encoder."""
    input:
        unpack(detector_inputs),
    output:
        network=directory(trained(detector("{corpus}", "{system}", "{condition}", "{seed}"))),
    log:
        logs("train_detector/{corpus}.{system}.{condition}.{seed}"),
    benchmark:
        benchmarks("train_detector/{corpus}.{system}.{condition}.{seed}")
    priority: LONG
    conda:
        detector_env
    threads: LIMITS.threads
    resources:
        **TRAINING,
    params:
        settings=detector_settings,
        code=lambda w: this_detector(w).code(),
    script:
        "../scripts/train_detector.py"


use rule reorderer_folder as detector_folder with:
    input:
        network=rules.train_detector.output.network,
        profile=profile(FIRST, PROBED),
        pipeline=lambda w: pipeline(FIRST, PROBED) if w.system in CHECKPOINTS else [],
    output:
        model=directory(detector("{corpus}", "{system}", "{condition}", "{seed}")),
    log:
        logs("detector_folder/{corpus}.{system}.{condition}.{seed}"),
    params:
        settings=lambda w: this_detector(w).folder_settings(),
        code=code("model_folder"),


rule detect:
    """Point at the moved token and its origin, in the dev set and every test set."""
    input:
        model=rules.detector_folder.output.model,
        xs=[instances(name, "x") for name in WRD_SETS],
    output:
        predictions=directory(
            detector("{corpus}", "{system}", "{condition}", "{seed}", "predictions")
        ),
    log:
        logs("detect/{corpus}.{system}.{condition}.{seed}"),
    benchmark:
        benchmarks("detect/{corpus}.{system}.{condition}.{seed}")
    conda:
        detector_env
    threads: LIMITS.threads
    resources:
        **DECODING,
    params:
        settings=plain(sets=WRD_SETS),
        code=code("detect"),
    script:
        "../scripts/detect.py"
