# Word links, and the intermediate language that follows from them.


include: "helpers/align.smk"


rule align:
    """Run fast_align's model in one direction, on the training split."""
    input:
        sources=lambda w: [text(w.corpus, s, languages(w.corpus)[0]) for s in SCOPES[w.scope]],
        targets=lambda w: [text(w.corpus, s, languages(w.corpus)[1]) for s in SCOPES[w.scope]],
    output:
        f"{OUT}/align/{{corpus}}/{{scope,train}}/train.{{direction}}",
    log:
        logs("align/{corpus}.{scope}.{direction}"),
    benchmark:
        benchmarks("align/{corpus}.{scope}.{direction}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(mb_per_mb=10, minutes_per_mb=0.3),
    params:
        settings=lambda w: plain(STUDY["alignment"], reverse=w.direction == "reverse"),
        code=code("align"),
    script:
        "../scripts/align.py"


use rule align as align_with_holdout with:
    output:
        [f"{OUT}/align/{{corpus}}/{{scope,all}}/{split}.{{direction}}" for split in SCOPES["all"]],


rule symmetrise:
    """Join the two directions by grow-diag-final-and."""
    input:
        directional_links,
    output:
        f"{OUT}/align/{{corpus}}/{{split}}.links",
    log:
        logs("symmetrise/{corpus}.{split}"),
    benchmark:
        benchmarks("symmetrise/{corpus}.{split}")
    conda:
        "../../envs/text.yaml"
    threads: pool_for_training
    resources:
        **needs(),
    params:
        code=code("symmetrise"),
    script:
        "../scripts/symmetrise.py"


rule select_links:
    """Give a split its lines of the user's own links."""
    input:
        corpus=rules.split_corpus.input.train,
        links=lambda w: CORPORA[w.corpus]["links"],
        split=lambda w: rows(w.corpus, w.split),
    output:
        f"{OUT}/align/{{corpus}}/{{split}}.supplied",
    log:
        logs("select_links/{corpus}.{split}"),
    benchmark:
        benchmarks("select_links/{corpus}.{split}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        code=code("select_links"),
    script:
        "../scripts/select_links.py"


rule intermediate_language:
    """Put each target sentence's words into its source's order."""
    input:
        source=lambda w: text(w.corpus, w.split, other_side(w.corpus, w.lang)),
        target=text("{corpus}", "{split}", "{lang}"),
        links=lambda w: links(w.corpus, w.split),
    output:
        text=il("{corpus}", "{split}", "{lang}"),
        order=il("{corpus}", "{split}", "{lang}.order"),
        stats=il("{corpus}", "{split}", "{lang}.json"),
    log:
        logs("intermediate_language/{corpus}.{split}.{lang}"),
    benchmark:
        benchmarks("intermediate_language/{corpus}.{split}.{lang}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=lambda w: plain(policy=STUDY["il"], flip=w.lang == languages(w.corpus)[0]),
        code=code("intermediate_language"),
    script:
        "../scripts/intermediate_language.py"
