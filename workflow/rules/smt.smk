# Phrase-based translation, and whether neural reordering before or after it helps.


include: "helpers/smt.smk"


wildcard_constraints:
    variant=r"plain|transfer|preorder-\d+",


rule monolingual_text:
    """Clear the language model's extra text of dev and test sentences, and truecase it."""
    input:
        tokenised=interim("{corpus}", "tokenised/monolingual-{lang}.tsv"),
        truecaser=truecaser("{corpus}", "{lang}"),
        held_out=lambda w: [text(w.corpus, split, w.lang) for split in main_sets(w.corpus)],
    output:
        text=text("{corpus}", "monolingual", "{lang}"),
        stats=text("{corpus}", "monolingual", "{lang}.json"),
    log:
        logs("monolingual_text/{corpus}.{lang}"),
    benchmark:
        benchmarks("monolingual_text/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(3000),
    params:
        settings=lambda w: plain(
            language=STUDY.language(w.lang), remove_overlap=STUDY.text.remove_overlap
        ),
        code=code("monolingual_text"),
    script:
        "../scripts/monolingual_text.py"


rule language_model:
    """Estimate an interpolated modified Kneser-Ney model of the target language."""
    input:
        texts=language_model_texts,
    output:
        arpa=phrases("{corpus}", "{lang}", "lm.arpa"),
    log:
        logs("language_model/{corpus}.{lang}"),
    benchmark:
        benchmarks("language_model/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    resources:
        **ESTIMATING,
    params:
        settings=lambda w: plain(model=replace(SMT.language_model, text={}, arpa={})),
        code=code("language_model"),
    script:
        "../scripts/language_model.py"


rule pack_language_model:
    """Pack an ARPA model, so that it opens at once."""
    input:
        arpa=arpa,
    output:
        packed=directory(phrases("{corpus}", "{lang}", "lm")),
    log:
        logs("pack_language_model/{corpus}.{lang}"),
    benchmark:
        benchmarks("pack_language_model/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(2000, 1.5, 15, 0.05),
    params:
        code=code("pack_language_model"),
    script:
        "../scripts/pack_language_model.py"


# `transfer` translates into IL, so its language model knows no other text.
use rule language_model as il_language_model with:
    input:
        texts=[il("{corpus}", "train", "{lang}")],
    output:
        arpa=phrases("{corpus}", "{lang}", "transfer/lm.arpa"),
    log:
        logs("il_language_model/{corpus}.{lang}"),
    benchmark:
        benchmarks("il_language_model/{corpus}.{lang}")


use rule pack_language_model as pack_il_language_model with:
    input:
        arpa=rules.il_language_model.output.arpa,
    output:
        packed=directory(phrases("{corpus}", "{lang}", "transfer/lm")),
    log:
        logs("pack_il_language_model/{corpus}.{lang}"),
    benchmark:
        benchmarks("pack_il_language_model/{corpus}.{lang}")


rule transfer_links:
    """Move the training links along with the target's words, to their places in the IL."""
    input:
        links=lambda w: links(w.corpus, "train"),
        order=il("{corpus}", "train", "{lang}.order"),
    output:
        links=phrases("{corpus}", "{lang}", "transfer/train.links"),
    log:
        logs("transfer_links/{corpus}.{lang}"),
    benchmark:
        benchmarks("transfer_links/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=lambda w: plain(flip=not flipped(w)),
        code=code("transfer_links"),
    script:
        "../scripts/transfer_links.py"


rule phrase_table:
    """Count word translations, then extract and score the phrase pairs and their orientations."""
    input:
        unpack(aligned_text),
    output:
        source_given_target=phrases("{corpus}", "{lang}", "{variant}/lex.e2f"),
        target_given_source=phrases("{corpus}", "{lang}", "{variant}/lex.f2e"),
        table=directory(phrase_table("{corpus}", "{lang}", "{variant}")),
    log:
        logs("phrase_table/{corpus}.{lang}.{variant}"),
    benchmark:
        benchmarks("phrase_table/{corpus}.{lang}.{variant}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(1000 + 700 * POOL, 1.5, 15, 0.3),
    params:
        settings=lambda w: plain(phrases=SMT.phrases, flip=links_are_flipped(w)),
        code=code("phrase_table"),
    script:
        "../scripts/phrase_table.py"


rule moses_tables:
    """Write the part of a table that dev and test use, in Moses' format."""
    input:
        table=rules.phrase_table.output.table,
        texts=lambda w: smt_sources(w.corpus, w.lang, w.variant)[1:],
    output:
        phrase_table=phrases("{corpus}", "{lang}", "{variant}/phrase-table.gz"),
        reordering_table=phrases("{corpus}", "{lang}", "{variant}/reordering-table.gz"),
    log:
        logs("moses_tables/{corpus}.{lang}.{variant}"),
    benchmark:
        benchmarks("moses_tables/{corpus}.{lang}.{variant}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(3000, minutes_per_mb=0.002),
    params:
        code=code("moses_tables"),
    script:
        "../scripts/moses_tables.py"


rule tune:
    """Tune one system's weights for BLEU on dev, by MERT."""
    input:
        unpack(tuning_inputs),
    output:
        **tuned("{corpus}", "{lang}", "{system}", "{seed}"),
    log:
        logs("tune/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("tune/{corpus}.{lang}.{system}.{seed}")
    wildcard_constraints:
        system=one_of(name for name in TUNED if name != "guided"),
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(4000, 0, 120, 0),
    params:
        settings=tuning_settings,
        code=code("tune"),
    script:
        "../scripts/tune.py"


rule tune_guided:
    """Tune `guided`, whose decoder also asks the pairwise model."""
    input:
        unpack(tuning_inputs),
        guide=smt_model("{corpus}", "{lang}", PAIRWISE, "{seed}"),
    output:
        **tuned("{corpus}", "{lang}", "{system}", "{seed}"),
    log:
        logs("tune/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("tune/{corpus}.{lang}.{system}.{seed}")
    wildcard_constraints:
        system="guided",
    conda:
        "../../envs/torch.yaml"
    threads: POOL
    resources:
        **needs(4000 + LIMITS.model_mb, 0, 120, 0),
    params:
        settings=tuning_settings,
        code=code("tune_guided", lambda w: search_files(SOURCE_MODELS[PAIRWISE])),
    script:
        "../scripts/tune_guided.py"


rule system_folder:
    """Gather all that a system needs in one model folder."""
    input:
        unpack(system_parts),
        target=pipeline("{corpus}", "{lang}"),
    output:
        model=directory(smt_model("{corpus}", "{lang}", "{system}", "{seed}")),
    log:
        logs("system_folder/{corpus}.{lang}.{system}.{seed}"),
    wildcard_constraints:
        system=one_of(SMT_SYSTEMS),
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(minutes_per_mb=0.002),
    params:
        settings=system_settings,
        code=code("system_folder"),
    script:
        "../scripts/system_folder.py"


rule decode:
    """Translate the dev set and every test set with the stack decoder."""
    input:
        model=rules.system_folder.output.model,
        texts=lambda w: [
            text(w.corpus, name, other_side(w.corpus, w.lang))
            for name in CORPORA[w.corpus].evaluation_sets
        ],
    output:
        predictions=directory(predictions("smt", "{corpus}", "{lang}", "{system}", "{seed}")),
    log:
        logs("decode/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("decode/{corpus}.{lang}.{system}.{seed}")
    wildcard_constraints:
        system=one_of(name for name in SMT_SYSTEMS if name not in NEURAL),
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(3000, 0, 30, 0),
    params:
        settings=lambda w: plain(sets=CORPORA[w.corpus].evaluation_sets),
        code=code("decode"),
    script:
        "../scripts/decode.py"


use rule decode as decode_and_reorder with:
    log:
        logs("decode_and_reorder/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("decode_and_reorder/{corpus}.{lang}.{system}.{seed}")
    wildcard_constraints:
        system=one_of(NEURAL),
    conda:
        "../../envs/torch.yaml"
    resources:
        **needs(3000 + LIMITS.model_mb, 0, 60, 0, min(1, LIMITS.gpus)),
    params:
        settings=lambda w: plain(sets=CORPORA[w.corpus].evaluation_sets),
        code=code("decode", neural_files),
