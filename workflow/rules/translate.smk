# The translation models whose encoders the probing study reads.


TRANSLATOR = paths.model("probing", "{corpus}", "{lang}", "{system}", "{seed}")


rule translation_examples:
    """Encode both sides of the training split and of dev."""
    input:
        unpack(probing.parallel_text),
        subwords=lambda w: [probing.side_subwords(w.corpus, side) for side in SIDES],
    output:
        folder=[directory(each) for each in paths.examples("translation/{corpus}").values()],
    threads: LIMITS.threads
    resources:
        **needs(2000, 2),
    params:
        call=["translation.examples:write_translation_examples"],
    script:
        "../scripts/call.py"


rule train_translator:
    """Train a translation model with one of the encoders and a plain Transformer decoder."""
    input:
        **paths.examples("translation/{corpus}"),
        source=lambda w: probing.side_subwords(w.corpus, "source"),
        target=lambda w: probing.side_subwords(w.corpus, "target"),
    output:
        folder=directory(paths.trained(TRANSLATOR)),
    priority: LONG
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS.threads
    resources:
        **needs.training(probing.translator),
    params:
        call=["translation.training:train_translator"],
        settings=lambda w: probing.translator(w).settings(),
        code=lambda w: probing.translator(w).code(),
    script:
        "../scripts/call.py"


rule move_word:
    """Move one word of each source sentence."""
    input:
        text=probing.side("{corpus}", "{split}", "source"),
    output:
        moved=probing.side("{corpus}", "moved-{split}", "source"),
    params:
        call=["probe.moves:move_one_word"],
        settings=plain(seed=study.data_seed),
    script:
        "../scripts/call.py"


rule translate:
    """Translate the dev set, every test set, and the dev set with its moved words."""
    input:
        model=TRANSLATOR,
        texts=lambda w: [
            probing.side(w.corpus, s, "source") for s in probing.translated_sets(w.corpus)
        ],
    output:
        predictions=directory(paths.predictions(TRANSLATOR)),
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS.threads
    resources:
        **needs.decoding(),
    params:
        call=["translation.system:translate_sets"],
        settings=lambda w: plain(sets=probing.translated_sets(w.corpus)),
    script:
        "../scripts/call.py"
