# Word reordering detection: can a model tell which token was moved, and from where?


DETECTOR = paths.model("probing", "{corpus}", probing.language, "{system}/{condition}", "{seed}")


rule sample_wrd:
    """Move one token in sentences of a split of the first corpus."""
    input:
        text=probing.side(probing.first, "{split}", "source"),
        codes=probing.unit_codes,
    output:
        x=probing.instances("{split}", "x"),
        y=probing.instances("{split}", "y"),
        stats=probing.instances("{split}", "json"),
    resources:
        **needs(2000, minutes=30),
    params:
        call=["probe.moves:sample_split"],
        settings=probing.sampling_settings,
    script:
        "../scripts/call.py"


rule import_wrd:
    """Take a test set that the user has already."""
    input:
        x=lambda w: as_input(probing.section.extra_tests[w.part].x),
        y=lambda w: as_input(probing.section.extra_tests[w.part].y),
    output:
        new_x=probing.instances("extra-{part}", "x"),
        new_y=probing.instances("extra-{part}", "y"),
    params:
        call=["probe.examples:import_instances"],
    script:
        "../scripts/call.py"


rule wrd_examples:
    """Encode the training and dev instances in one corpus's subwords."""
    input:
        **probing.instance_files(["train", *probing.sets[:1]], suffix=""),
        subwords=lambda w: probing.side_subwords(w.corpus, "source"),
    output:
        folder=[directory(each) for each in paths.examples("wrd/{corpus}").values()],
    threads: LIMITS.threads
    resources:
        **needs(2000, 2),
    params:
        call=["probe.examples:write_own_examples"],
        settings=lambda w: plain(unit=probing.section.unit),
    script:
        "../scripts/call.py"


rule fetch_checkpoint:
    """Copy a Hugging Face checkpoint from the hub or from the user's folder."""
    input:
        files=lambda w: users_inputs(files_in(probing.section.checkpoints[w.system])),
    output:
        folder=directory(f"{OUT}/interim/pretrained/{{system}}"),
    localrule: True
    conda:
        "../../envs/hf.yaml"
    resources:
        **needs(8000, minutes=120),
    params:
        call=["nn.pretrained:fetch"],
        settings=lambda w: plain(
            name=probing.section.checkpoints[w.system], language=probing.language
        ),
    script:
        "../scripts/call.py"


rule pretrained_examples:
    """Encode the training and dev instances in a checkpoint's subwords."""
    input:
        **probing.instance_files(["train", *probing.sets[:1]], suffix=""),
        checkpoint=rules.fetch_checkpoint.output.folder,
    output:
        folder=[directory(each) for each in paths.examples("pretrained/{system}").values()],
    conda:
        "../../envs/hf.yaml"
    resources:
        **needs(3000),
    params:
        call=["probe.pretrained:write_checkpoint_examples"],
    script:
        "../scripts/call.py"


rule train_detector:
    """Train a detector with its encoder (wrd), or one on every layer of a frozen encoder."""
    input:
        unpack(probing.detector_inputs),
    output:
        folder=directory(paths.trained(DETECTOR)),
    priority: LONG
    conda:
        probing.env
    threads: LIMITS.threads
    resources:
        **needs.training(probing.detector),
    params:
        call=["probe.training:train_detector"],
        settings=probing.detector_settings,
        code=lambda w: probing.detector(w).code(),
    script:
        "../scripts/call.py"


rule detect:
    """Point at the moved token and its origin, in the dev set and every test set."""
    input:
        model=DETECTOR,
        xs=[probing.instances(name, "x") for name in probing.sets],
    output:
        predictions=directory(paths.predictions(DETECTOR)),
    conda:
        probing.env
    threads: LIMITS.threads
    resources:
        **needs.decoding(),
    params:
        call=["probe.detection:predict_sets"],
        settings=plain(sets=probing.sets),
    script:
        "../scripts/call.py"
