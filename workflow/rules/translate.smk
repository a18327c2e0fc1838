# The probing study's text and subwords, and the translation models whose encoders it probes.


include: "helpers/probe.smk"


wildcard_constraints:
    side="|".join(SIDES),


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
            column=languages(w.corpus).index(PROBED),
            remove_overlap=STUDY["text"]["remove_overlap"],
        ),
        code=code("probing_text"),
    script:
        "../scripts/probing_text.py"


use rule learn_bpe as learn_joint_bpe with:
    input:
        lambda w: [probing_text(w.corpus, "train", side) for side in w.sides.split("+")],
    output:
        probing_text("{corpus}", "{sides,source|target|source[+]target}", "codes"),
    log:
        logs("learn_joint_bpe/{corpus}.{sides}"),
    benchmark:
        benchmarks("learn_joint_bpe/{corpus}.{sides}")


rule import_codes:
    """Take the user's BPE codes for the first corpus."""
    input:
        lambda w: PROBING["codes"],
    output:
        probing_text(FIRST, "imported", "codes"),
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


use rule subwords as probing_subwords with:
    input:
        unpack(probing_subwords_inputs),
    output:
        directory(f"{OUT}/subwords/{{corpus}}/probing/{{side}}"),
    log:
        logs("probing_subwords/{corpus}.{side}"),
    benchmark:
        benchmarks("probing_subwords/{corpus}.{side}")
    params:
        settings=lambda w: plain(tokeniser(side_language(w.corpus, w.side))),
        code=code("subwords"),


rule translation_examples:
    """Number the pieces of both sides."""
    input:
        texts=[probing_text("{corpus}", "{split}", side) for side in SIDES],
        subwords=lambda w: [probing_subwords(w.corpus, side) for side in SIDES],
    output:
        directory(f"{OUT}/examples/translation/{{corpus}}/{{split}}"),
    log:
        logs("translation_examples/{corpus}.{split}"),
    benchmark:
        benchmarks("translation_examples/{corpus}.{split}")
    conda:
        "../../envs/text.yaml"
    threads: pool_for_training
    resources:
        **needs(2000, 2),
    params:
        code=code("translation_examples"),
    script:
        "../scripts/translation_examples.py"


rule train_translator:
    """Train a translation model with one of the encoders and a plain Transformer decoder."""
    input:
        train=f"{OUT}/examples/translation/{{corpus}}/train",
        dev=lambda w: f"{OUT}/examples/translation/{w.corpus}/{evaluation_splits(w.corpus)[0]}",
        subwords=lambda w: [probing_subwords(w.corpus, side) for side in SIDES],
    output:
        directory(f"{OUT}/models/probing/{{corpus}}/{{lang}}/{{system}}/seed{{seed}}"),
    log:
        logs("train_translator/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("train_translator/{corpus}.{lang}.{system}.{seed}")
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS["threads"]
    resources:
        **TRAINING,
    params:
        settings=lambda w: training_settings("translation", w, encoder=w.system),
        code=code("train_translator"),
    script:
        "../scripts/train_translator.py"


rule move_word:
    """Move one word of each source sentence."""
    input:
        probing_text("{corpus}", "{split}", "source"),
    output:
        probing_text("{corpus}", "moved-{split}", "source"),
    log:
        logs("move_word/{corpus}.{split}"),
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=plain(seed=STUDY["data_seed"]),
        code=code("move_word"),
    script:
        "../scripts/move_word.py"


rule translate:
    """Translate a dev or test set, or the dev set with its moved words."""
    input:
        model=rules.train_translator.output[0],
        text=probing_text("{corpus}", "{part}", "source"),
    output:
        prediction("probing", "{corpus}", "{lang}", "{system}", "{seed}", "{part}"),
    log:
        logs("translate/{corpus}.{lang}.{system}.{seed}.{part}"),
    benchmark:
        benchmarks("translate/{corpus}.{lang}.{system}.{seed}.{part}")
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS["threads"]
    resources:
        **DECODING,
    params:
        settings=decoding_settings("translation"),
        code=code("translate"),
    script:
        "../scripts/translate.py"


use rule summarise_reordering as summarise_translation with:
    input:
        list(TRANSLATED),
    output:
        **summaries("translation"),
    log:
        logs("summarise_translation"),
    benchmark:
        benchmarks("summarise_translation")
    params:
        settings=summary_settings(TRANSLATED, PROBING and PROBING["encoders"]),
        code=code("summarise_text"),


use rule summarise_reordering as summarise_moved with:
    input:
        list(MOVED),
    output:
        **summaries("moved"),
    log:
        logs("summarise_moved"),
    benchmark:
        benchmarks("summarise_moved")
    params:
        settings=summary_settings(MOVED, ["clean"], column="condition"),
        code=code("summarise_text"),
