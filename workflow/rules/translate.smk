# The probing study's text and subwords, and the translation models whose encoders it probes.


TRANSLATOR = paths.model("probing", "{corpus}", "{lang}", "{system}", "{seed}")


wildcard_constraints:
    side=one_of(SIDES),


rule probing_text:
    """Truecase the probed language alike in every corpus, and keep WRD's sentences out."""
    input:
        unpack(probing.text_inputs),
    output:
        source=probing.side("{corpus}", "{split}", "source"),
        target=probing.side("{corpus}", "{split}", "target"),
        stats=probing.side("{corpus}", "{split}", "json"),
    resources:
        **needs(mb_per_mb=1),
    params:
        settings=probing.text_settings,
    script:
        "../scripts/probing_text.py"


rule learn_joint_bpe:
    """Learn BPE merges from the sides that share them."""
    input:
        texts=lambda w: [probing.side(w.corpus, "train", side) for side in w.sides.split("+")],
    output:
        codes=probing.side("{corpus}", "{sides,source|target|source[+]target}", "codes"),
    threads: LIMITS.workers
    resources:
        **needs(mb_per_mb=8),
    params:
        settings=plain(merges=study.text.merges),
    script:
        "../scripts/learn_bpe.py"


rule import_codes:
    """Take the user's BPE codes for the first corpus."""
    input:
        codes=lambda w: as_input(probing.section.codes),
    output:
        imported=probing.side(probing.first, "imported", "codes"),
    script:
        "../scripts/import_codes.py"


rule probing_subwords:
    """Gather all that turns one side's text into a network's input."""
    input:
        unpack(probing.subwords_inputs),
    output:
        folder=directory(f"{OUT}/subwords/{{corpus}}/probing/{{side}}"),
    threads: LIMITS.workers
    resources:
        **needs(mb_per_mb=2),
    params:
        settings=lambda w: plain(language=study.language(probing.side_language(w.corpus, w.side))),
    script:
        "../scripts/probing_subwords.py"


rule translation_examples:
    """Encode both sides of the training split and of dev."""
    input:
        unpack(probing.parallel_text),
        subwords=lambda w: [probing.side_subwords(w.corpus, side) for side in SIDES],
    output:
        folder=[directory(each) for each in paths.examples("translation/{corpus}").values()],
    threads: LIMITS.workers
    resources:
        **needs(2000, 2),
    script:
        "../scripts/translation_examples.py"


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
        settings=lambda w: probing.translator(w).settings(),
        code=lambda w: probing.translator(w).code(),
    script:
        "../scripts/train_translator.py"


rule move_word:
    """Move one word of each source sentence."""
    input:
        text=probing.side("{corpus}", "{split}", "source"),
    output:
        moved=probing.side("{corpus}", "moved-{split}", "source"),
    params:
        settings=plain(seed=study.data_seed),
    script:
        "../scripts/move_word.py"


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
        settings=lambda w: plain(sets=probing.translated_sets(w.corpus)),
    script:
        "../scripts/translate.py"
