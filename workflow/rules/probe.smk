# Word reordering detection: can a model tell which token was moved, and from where?


wildcard_constraints:
    condition="wrd|nmt|untrained|pretrained",


rule sample_wrd:
    """Move one token in sentences of a split of the first corpus."""
    input:
        text=probing_text(FIRST, "{split}", "source"),
        codes=lambda w: probing_codes(FIRST, "source") if PROBING["unit"] == "piece" else [],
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
            count=PROBING["instances"][w.split.removeprefix("external-")],
            max_tokens=STUDY["text"]["max_tokens"],
            seed=f"{STUDY['data_seed']} {w.split}",
        ),
        code=code("sample_wrd"),
    script:
        "../scripts/sample_wrd.py"


rule import_wrd:
    """Take a test set that the user has already."""
    input:
        unpack(lambda w: PROBING["extra_tests"][w.part]),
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
    """Number the instances in one corpus's subwords."""
    input:
        x=instances("{part}", "x"),
        y=instances("{part}", "y"),
        subwords=lambda w: probing_subwords(w.corpus, "source"),
    output:
        directory(f"{OUT}/examples/wrd/{{corpus}}/{{part}}"),
    log:
        logs("wrd_examples/{corpus}.{part}"),
    benchmark:
        benchmarks("wrd_examples/{corpus}.{part}")
    conda:
        "../../envs/text.yaml"
    threads: pool_for_training
    resources:
        **needs(2000, 2),
    params:
        settings=lambda w: plain(unit=PROBING["unit"]),
        code=code("wrd_examples"),
    script:
        "../scripts/wrd_examples.py"


rule fetch_checkpoint:
    """Copy a Hugging Face checkpoint from the hub or from the user's folder."""
    input:
        lambda w: sorted(path for path in Path(CHECKPOINTS[w.system]).glob("*") if path.is_file()),
    output:
        directory(f"{OUT}/interim/pretrained/{{system}}"),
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
    """Number the instances in a checkpoint's subwords."""
    input:
        x=instances("{part}", "x"),
        y=instances("{part}", "y"),
        checkpoint=rules.fetch_checkpoint.output[0],
    output:
        directory(f"{OUT}/examples/pretrained/{{system}}/{{part}}"),
    log:
        logs("pretrained_examples/{system}.{part}"),
    benchmark:
        benchmarks("pretrained_examples/{system}.{part}")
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
        directory(detector("{corpus}", "{system}", "{condition}", "{seed}")),
    log:
        logs("train_detector/{corpus}.{system}.{condition}.{seed}"),
    benchmark:
        benchmarks("train_detector/{corpus}.{system}.{condition}.{seed}")
    conda:
        detector_env
    threads: LIMITS["threads"]
    resources:
        **TRAINING,
    params:
        settings=detector_settings,
        code=code("train_detector"),
    script:
        "../scripts/train_detector.py"


rule detect:
    """Point at the moved token and its origin, and choose the layer on dev."""
    input:
        model=rules.train_detector.output[0],
        sets=lambda w: [wrd_examples(w, name) for name in wrd_sets()],
    output:
        directory(detector("{corpus}", "{system}", "{condition}", "{seed}", "predictions")),
    log:
        logs("detect/{corpus}.{system}.{condition}.{seed}"),
    benchmark:
        benchmarks("detect/{corpus}.{system}.{condition}.{seed}")
    conda:
        detector_env
    threads: LIMITS["threads"]
    resources:
        **DECODING,
    params:
        settings=lambda w: plain(layer=PROBING["layer"]),
        code=code("detect"),
    script:
        "../scripts/detect.py"


rule summarise_wrd:
    """Give each accuracy its interval, split it by layer and distance, and test the encoders."""
    input:
        xs=[instances(name, "x") for name in wrd_sets()],
        ys=[instances(name, "y") for name in wrd_sets()],
        detectors=list(detectors("predictions")),
    output:
        **summaries("wrd", WRD_TABLES),
    log:
        logs("summarise_wrd"),
    benchmark:
        benchmarks("summarise_wrd")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(2000, minutes_per_mb=1),
    params:
        settings=plain(
            runs=[
                run_label("probing", FIRST, PROBED, PROBED, "chance", None),
                *detectors().values(),
            ],
            resamples=STUDY["resamples"],
        ),
        code=code("summarise_wrd"),
    script:
        "../scripts/summarise_wrd.py"
