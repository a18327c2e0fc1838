# The probing study's text and subwords, and the translation models whose encoders it probes.


include: "helpers/translate.smk"


wildcard_constraints:
    side=one_of(SIDES),


rule probing_text:
    """Truecase the probed language alike in every corpus, and keep WRD's sentences out."""
    input:
        unpack(probing_text_inputs),
    output:
        source=probing_text("{corpus}", "{split}", "source"),
        target=probing_text("{corpus}", "{split}", "target"),
        stats=probing_text("{corpus}", "{split}", "json"),
    log:
        logs("probing_text/{corpus}.{split}"),
    benchmark:
        benchmarks("probing_text/{corpus}.{split}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(mb_per_mb=1),
    params:
        settings=lambda w: plain(
            languages=list(map(STUDY.language, probed_first(w.corpus))),
            column=languages(w.corpus).index(PROBED),
            remove_overlap=STUDY.text.remove_overlap,
        ),
        code=code("probing_text"),
    script:
        "../scripts/probing_text.py"


rule learn_joint_bpe:
    """Learn BPE merges from the sides that share them."""
    input:
        texts=lambda w: [probing_text(w.corpus, "train", side) for side in w.sides.split("+")],
    output:
        codes=probing_text("{corpus}", "{sides,source|target|source[+]target}", "codes"),
    log:
        logs("learn_joint_bpe/{corpus}.{sides}"),
    benchmark:
        benchmarks("learn_joint_bpe/{corpus}.{sides}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(mb_per_mb=8),
    params:
        settings=plain(merges=STUDY.text.merges),
        code=code("learn_bpe"),
    script:
        "../scripts/learn_bpe.py"


rule import_codes:
    """Take the user's BPE codes for the first corpus."""
    input:
        codes=lambda w: as_input(PROBING.codes),
    output:
        codes=probing_text(FIRST, "imported", "codes"),
    log:
        logs("import_codes"),
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        code=code("import_codes"),
    script:
        "../scripts/import_codes.py"


rule probing_subwords:
    """Gather all that turns one side's text into a network's input."""
    input:
        unpack(probing_subwords_inputs),
    output:
        subwords=directory(f"{OUT}/subwords/{{corpus}}/probing/{{side}}"),
    log:
        logs("probing_subwords/{corpus}.{side}"),
    benchmark:
        benchmarks("probing_subwords/{corpus}.{side}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(mb_per_mb=2),
    params:
        settings=lambda w: plain(language=STUDY.language(side_language(w.corpus, w.side))),
        code=code("probing_subwords"),
    script:
        "../scripts/probing_subwords.py"


rule translation_examples:
    """Encode both sides of the training split and of dev."""
    input:
        train=[probing_text("{corpus}", "train", side) for side in SIDES],
        dev=lambda w: [probing_text(w.corpus, main_sets(w.corpus)[0], side) for side in SIDES],
        subwords=lambda w: [probing_subwords(w.corpus, side) for side in SIDES],
    output:
        train=directory(f"{OUT}/examples/translation/{{corpus}}/train"),
        dev=directory(f"{OUT}/examples/translation/{{corpus}}/dev"),
    log:
        logs("translation_examples/{corpus}"),
    benchmark:
        benchmarks("translation_examples/{corpus}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(2000, 2),
    params:
        code=code("translation_examples"),
    script:
        "../scripts/translation_examples.py"


rule train_translator:
    """Train a translation model with one of the encoders and a plain Transformer decoder."""
    input:
        **rules.translation_examples.output,
        subwords=lambda w: [probing_subwords(w.corpus, side) for side in SIDES],
    output:
        network=directory(
            trained(f"{OUT}/models/probing/{{corpus}}/{{lang}}/{{system}}/seed{{seed}}")
        ),
    log:
        logs("train_translator/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("train_translator/{corpus}.{lang}.{system}.{seed}")
    priority: LONG
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS.threads
    resources:
        **TRAINING,
    params:
        settings=lambda w: this_translator(w).settings(),
        code=lambda w: this_translator(w).code(),
    script:
        "../scripts/train_translator.py"


use rule reorderer_folder as translator_folder with:
    input:
        network=rules.train_translator.output.network,
        profile=profile("{corpus}", PROBED),
    output:
        model=directory(f"{OUT}/models/probing/{{corpus}}/{{lang}}/{{system}}/seed{{seed}}"),
    log:
        logs("translator_folder/{corpus}.{lang}.{system}.{seed}"),
    params:
        settings=lambda w: this_translator(w).folder_settings(),
        code=code("model_folder"),


rule move_word:
    """Move one word of each source sentence."""
    input:
        text=probing_text("{corpus}", "{split}", "source"),
    output:
        text=probing_text("{corpus}", "moved-{split}", "source"),
    log:
        logs("move_word/{corpus}.{split}"),
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=plain(seed=STUDY.data_seed),
        code=code("move_word"),
    script:
        "../scripts/move_word.py"


rule translate:
    """Translate the dev set, every test set, and the dev set with its moved words."""
    input:
        model=rules.translator_folder.output.model,
        texts=lambda w: [probing_text(w.corpus, s, "source") for s in translated_sets(w.corpus)],
    output:
        predictions=directory(predictions("probing", "{corpus}", "{lang}", "{system}", "{seed}")),
    log:
        logs("translate/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("translate/{corpus}.{lang}.{system}.{seed}")
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS.threads
    resources:
        **DECODING,
    params:
        settings=lambda w: plain(sets=translated_sets(w.corpus)),
        code=code("translate"),
    script:
        "../scripts/translate.py"
