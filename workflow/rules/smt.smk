# Phrase-based translation, and whether neural reordering before or after it helps.


LM = smt.section.language_model
SMT_MODEL = paths.model("smt", "{corpus}", "{lang}", "{system}", "{seed}")


rule monolingual_text:
    """Clear the language model's extra text of dev and test sentences, and truecase it."""
    input:
        tokenised=paths.interim("{corpus}", "tokenised/monolingual-{lang}.tsv"),
        truecaser=paths.truecaser("{corpus}", "{lang}"),
        held_out=lambda w: paths.texts(w.corpus, paths.main_sets(w.corpus), w.lang),
    output:
        text=paths.text("{corpus}", "monolingual", "{lang}"),
        stats=paths.text("{corpus}", "monolingual", "{lang}.json"),
    resources:
        **needs(3000),
    params:
        call=["corpus.clean:clean_monolingual"],
        settings=lambda w: plain(
            language=study.language(w.lang), remove_overlap=study.text.remove_overlap
        ),
    script:
        "../scripts/call.py"


rule language_model:
    """Estimate an interpolated modified Kneser-Ney model of the target language."""
    input:
        texts=smt.language_model_texts,
    output:
        arpa=smt.file("{corpus}", "{lang}", "lm.arpa"),
    resources:
        # lmplz sorts on disk, while our own estimator keeps every n-gram in memory.
        **(needs(16000, 0, 60, 0.05) if LM.lmplz else needs(1000, 40, 15, 0.1)),
    params:
        call=["lm.kneser_ney:estimate"],
        settings=plain(order=LM.order, lmplz=LM.lmplz),
    script:
        "../scripts/call.py"


rule pack_language_model:
    """Pack an ARPA model, so that it opens at once."""
    input:
        arpa=smt.arpa,
    output:
        folder=directory(smt.file("{corpus}", "{lang}", "lm")),
    resources:
        **needs(2000, 1.5, 15, 0.05),
    params:
        call=["lm.ngram:pack_language_model"],
    script:
        "../scripts/call.py"


# `transfer` translates into IL, so its language model knows no other text.
use rule language_model as il_language_model with:
    input:
        texts=[paths.il("{corpus}", "train", "{lang}", paths.smt_il)],
    output:
        arpa=smt.file("{corpus}", "{lang}", "transfer/lm.arpa"),


use rule pack_language_model as pack_il_language_model with:
    input:
        arpa=rules.il_language_model.output.arpa,
    output:
        folder=directory(smt.file("{corpus}", "{lang}", "transfer/lm")),


rule transfer_links:
    """Move the training links along with the target's words, to their places in the IL."""
    input:
        links=lambda w: paths.links(w.corpus, "train"),
        order=paths.il("{corpus}", "train", "{lang}.order", paths.smt_il),
    output:
        moved=smt.file("{corpus}", "{lang}", "transfer/train.links"),
    params:
        call=["translation.examples:permute_links"],
        settings=lambda w: plain(flip=not paths.flipped(w.corpus, w.lang)),
    script:
        "../scripts/call.py"


rule phrase_table:
    """Count word translations, then extract and score the phrase pairs and their orientations."""
    input:
        unpack(smt.aligned_text),
    output:
        source_given_target=smt.file("{corpus}", "{lang}", "{variant}/lex.e2f"),
        target_given_source=smt.file("{corpus}", "{lang}", "{variant}/lex.f2e"),
        folder=directory(smt.file("{corpus}", "{lang}", "{variant}/table")),
    threads: LIMITS.workers
    resources:
        **needs(1000 + 700 * LIMITS.workers, 1.5, 15, 0.3),
    params:
        call=[
            "translation.phrase.table.phrase_table:write_lexical_tables",
            "translation.phrase.table.phrase_table:build_phrase_table",
        ],
        settings=smt.table_settings,
    script:
        "../scripts/call.py"


rule moses_tables:
    """Write the part of a table that dev and test use, in Moses' format."""
    input:
        table=rules.phrase_table.output.folder,
        texts=lambda w: smt.variant_sources(w.corpus, w.lang, w.variant)[1:],
    output:
        phrase_table=smt.file("{corpus}", "{lang}", "{variant}/phrase-table.gz"),
        reordering_table=smt.file("{corpus}", "{lang}", "{variant}/reordering-table.gz"),
    resources:
        **needs(3000, minutes_per_mb=0.002),
    params:
        call=["translation.phrase.table.moses_tables:write_moses_tables"],
    script:
        "../scripts/call.py"


rule tune:
    """Tune one system's weights for BLEU on dev, by MERT."""
    input:
        unpack(smt.tuning_inputs),
    output:
        **smt.weights("{corpus}", "{lang}", "{system}", "{seed}"),
    wildcard_constraints:
        system=one_of(name for name in smt.tuned if name != "guided"),
    threads: LIMITS.workers
    resources:
        **needs(4000, 0, 120, 0),
    params:
        call=["translation.phrase.tuning:tune"],
        settings=smt.tuning_settings,
    script:
        "../scripts/call.py"


rule tune_guided:
    """Tune `guided`, whose decoder also asks the pairwise model."""
    input:
        unpack(smt.tuning_inputs),
        guide=paths.model("smt", "{corpus}", "{lang}", PAIRWISE, "{seed}"),
    output:
        **smt.weights("{corpus}", "{lang}", "{system}", "{seed}"),
    wildcard_constraints:
        system="guided",
    conda:
        reorderers.env
    threads: LIMITS.workers
    resources:
        **needs(4000 + LIMITS.model_mb, 0, 120, 0),
    params:
        settings=smt.tuning_settings,
        code=hash_files(reorderers.search_files(PAIRWISE)),
    script:
        "../scripts/tune_guided.py"


rule decode:
    """Translate the dev set and every test set."""
    input:
        model=SMT_MODEL,
        texts=lambda w: paths.sources(w.corpus, study.corpora[w.corpus].evaluation_sets, w.lang),
    output:
        predictions=directory(paths.predictions(SMT_MODEL)),
    wildcard_constraints:
        system=one_of(name for name in smt.systems if name not in smt.with_network),
    threads: LIMITS.workers
    resources:
        **needs(3000, 0, 30, 0),
    params:
        call=["translation.system:translate_sets"],
        settings=lambda w: plain(sets=study.corpora[w.corpus].evaluation_sets),
        code=lambda w: hash_files(smt.search_files(w)),
    script:
        "../scripts/call.py"


use rule decode as decode_and_reorder with:
    wildcard_constraints:
        system=one_of(smt.with_network),
    conda:
        reorderers.env
    resources:
        **needs(3000 + LIMITS.model_mb, 0, 60, 0, min(1, LIMITS.gpus)),
