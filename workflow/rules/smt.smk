# Phrase-based translation, and whether neural reordering before or after it helps.


include: "helpers/smt.smk"


wildcard_constraints:
    variant=r"plain|preorder-\d+",


rule monolingual_text:
    """Clear the language model's extra text of dev and test sentences, and truecase it."""
    input:
        tokenised=f"{OUT}/interim/{{corpus}}/tokenised/monolingual-{{lang}}.tsv",
        truecaser=truecaser("{corpus}", "{lang}"),
        held_out=lambda w: [text(w.corpus, s, w.lang) for s in evaluation_splits(w.corpus)],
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
        settings=plain(remove_overlap=STUDY["text"]["remove_overlap"]),
        code=code("monolingual_text"),
    script:
        "../scripts/monolingual_text.py"


rule language_model:
    """Estimate an interpolated modified Kneser-Ney model of the target language."""
    input:
        language_model_texts,
    output:
        f"{OUT}/smt/{{corpus}}/{{lang}}/lm.arpa",
    log:
        logs("language_model/{corpus}.{lang}"),
    benchmark:
        benchmarks("language_model/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    resources:
        **ESTIMATING,
    params:
        settings=lambda w: plain({key: SMT["language_model"][key] for key in ("order", "lmplz")}),
        code=code("language_model"),
    script:
        "../scripts/language_model.py"


# The pointer runs the other way here: from the real source to its IL.
use rule train_reorderer as train_preorderer with:
    input:
        unpack(lambda w: reordering_data(w.corpus, other_side(w.corpus, w.lang), "preorder")),
    output:
        directory(preorderer("{corpus}", "{lang}", "{seed}")),
    log:
        logs("train_preorderer/{corpus}.{lang}.{seed}"),
    benchmark:
        benchmarks("train_preorderer/{corpus}.{lang}.{seed}")
    params:
        settings=lambda w: training_settings("pointer", w, kind="pointer"),
        code=code("train_reorderer"),


rule preorder:
    """Reorder the source by the pointer's prediction, never by links."""
    input:
        model=preorderer("{corpus}", "{lang}", "{seed}"),
        source=lambda w: smt_source(w.corpus, w.lang, "plain", w.split),
    output:
        text=phrases("{corpus}", "{lang}", "preorder-{seed}/{split}.source"),
        order=phrases("{corpus}", "{lang}", "preorder-{seed}/{split}.order"),
    log:
        logs("preorder/{corpus}.{lang}.{seed}.{split}"),
    benchmark:
        benchmarks("preorder/{corpus}.{lang}.{seed}.{split}")
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS["threads"]
    resources:
        **DECODING,
    params:
        settings=decoding_settings("pointer"),
        code=code("preorder"),
    script:
        "../scripts/preorder.py"


rule permute_links:
    """Move the training links along with their source words."""
    input:
        links=lambda w: links(w.corpus, "train"),
        order=phrases("{corpus}", "{lang}", "preorder-{seed}/train.order"),
    output:
        phrases("{corpus}", "{lang}", "preorder-{seed}/train.links"),
    log:
        logs("permute_links/{corpus}.{lang}.{seed}"),
    benchmark:
        benchmarks("permute_links/{corpus}.{lang}.{seed}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=lambda w: plain(flip=target_first(w)),
        code=code("permute_links"),
    script:
        "../scripts/permute_links.py"


rule lexical_tables:
    """Count word translation probabilities, both ways."""
    input:
        unpack(aligned_text),
    output:
        source_given_target=phrases("{corpus}", "{lang}", "{variant}/lex.e2f"),
        target_given_source=phrases("{corpus}", "{lang}", "{variant}/lex.f2e"),
    log:
        logs("lexical_tables/{corpus}.{lang}.{variant}"),
    benchmark:
        benchmarks("lexical_tables/{corpus}.{lang}.{variant}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(mb_per_mb=3),
    params:
        settings=lambda w: plain(flip=w.variant == "plain" and target_first(w)),
        code=code("lexical_tables"),
    script:
        "../scripts/lexical_tables.py"


rule phrase_tables:
    """Extract and score the phrase pairs that dev and test can use, and their orientations."""
    input:
        unpack(aligned_text),
        **rules.lexical_tables.output,
        needed=needed_texts,
    output:
        phrase_table=phrases("{corpus}", "{lang}", "{variant}/phrase-table.gz"),
        reordering_table=phrases("{corpus}", "{lang}", "{variant}/reordering-table.gz"),
    log:
        logs("phrase_tables/{corpus}.{lang}.{variant}"),
    benchmark:
        benchmarks("phrase_tables/{corpus}.{lang}.{variant}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(2000, 6, 15, 0.05),
    params:
        settings=lambda w: plain(SMT["phrases"], flip=w.variant == "plain" and target_first(w)),
        code=code("phrase_tables"),
    script:
        "../scripts/phrase_tables.py"


rule pack_model:
    """Pack the tables and the n-grams that dev and test can use, to load at once."""
    input:
        **rules.phrase_tables.output,
        arpa=lambda w: language_model(w.corpus, w.lang),
        needed=needed_texts,
    output:
        phrases("{corpus}", "{lang}", "{variant}/model.npz"),
    log:
        logs("pack_model/{corpus}.{lang}.{variant}"),
    benchmark:
        benchmarks("pack_model/{corpus}.{lang}.{variant}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(2000, 1.5),
    params:
        code=code("pack_model"),
    script:
        "../scripts/pack_model.py"


rule tune:
    """Tune one system's weights for BLEU on dev, by MERT."""
    input:
        model=lambda w: phrases(w.corpus, w.lang, f"{variant_of(w)}/model.npz"),
        source=lambda w: smt_source(w.corpus, w.lang, variant_of(w), evaluation_splits(w.corpus)[0]),
        reference=lambda w: text(w.corpus, evaluation_splits(w.corpus)[0], w.lang),
    output:
        output=f"{OUT}/models/smt/{{corpus}}/{{lang}}/{{system}}/seed{{seed}}/weights.txt",
        history=f"{OUT}/models/smt/{{corpus}}/{{lang}}/{{system}}/seed{{seed}}/tuning.tsv",
    log:
        logs("tune/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("tune/{corpus}.{lang}.{system}.{seed}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(4000, 1.5, 120),
    params:
        settings=lambda w: plain(SMT["tuning"], search=search_settings(w.system), seed=int(w.seed)),
        code=code("tune"),
    script:
        "../scripts/tune.py"


rule decode:
    """Translate with the stack decoder."""
    input:
        model=lambda w: phrases(w.corpus, w.lang, f"{variant_of(w)}/model.npz"),
        weights=rules.tune.output.output,
        source=lambda w: smt_source(w.corpus, w.lang, variant_of(w), w.split),
    output:
        prediction("smt", "{corpus}", "{lang}", "{system}", "{seed}", "{split}"),
    log:
        logs("decode/{corpus}.{lang}.{system}.{seed}.{split}"),
    benchmark:
        benchmarks("decode/{corpus}.{lang}.{system}.{seed}.{split}")
    wildcard_constraints:
        system=r"(preorder\+)?(lexicalized|monotone)",
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(3000, 1.5, 30),
    params:
        settings=lambda w: search_settings(w.system),
        code=code("decode"),
    script:
        "../scripts/decode.py"


use rule reorder as reorder_translation with:
    input:
        model=reorderer("{corpus}", "{lang}", "{system}", "{seed}"),
        text=prediction("smt", "{corpus}", "{lang}", "monotone", "{seed}", "{split}"),
    output:
        prediction("smt", "{corpus}", "{lang}", "monotone+{system}", "{seed}", "{split}"),
    log:
        logs("reorder_translation/{corpus}.{lang}.{system}.{seed}.{split}"),
    benchmark:
        benchmarks("reorder_translation/{corpus}.{lang}.{system}.{seed}.{split}")


use rule summarise_reordering as summarise_smt with:
    input:
        list(smt_runs()),
    output:
        **summaries("smt"),
    log:
        logs("summarise_smt"),
    benchmark:
        benchmarks("summarise_smt")
    params:
        settings=summary_settings(smt_runs(), ["lexicalized", "monotone"]),
        code=code("summarise_text"),
