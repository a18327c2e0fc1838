# Word links, and the intermediate language that follows from them.


include: "helpers/align.smk"


rule align:
    """Link the words of each pair of sentences."""
    input:
        sources=lambda w: [text(w.corpus, split, languages(w.corpus)[0]) for split in SPLITS],
        targets=lambda w: [text(w.corpus, split, languages(w.corpus)[1]) for split in SPLITS],
    output:
        links=[f"{OUT}/align/{{corpus}}/{split}.links" for split in SPLITS],
    log:
        logs("align/{corpus}"),
    benchmark:
        benchmarks("align/{corpus}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(mb_per_mb=20, minutes_per_mb=0.6),
    params:
        settings=lambda w: plain(alignment=STUDY.alignment, apart=aligned_apart(w.corpus)),
        code=code("align", lambda w: ALIGNER.files("align")),
    script:
        "../scripts/align.py"


rule select_links:
    """Give a split its lines of the user's own links."""
    input:
        corpus=rules.split_corpus.input.train,
        links=lambda w: as_input(CORPORA[w.corpus].links),
        split=lambda w: rows(w.corpus, w.split),
    output:
        links=f"{OUT}/align/{{corpus}}/{{split}}.supplied",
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
        sources=lambda w: [text(w.corpus, s, other_side(w.corpus, w.lang)) for s in SPLITS],
        targets=rules.truecase.output.texts,
        links=lambda w: [links(w.corpus, split) for split in SPLITS],
    output:
        texts=[il("{corpus}", split, "{lang}") for split in SPLITS],
        orders=[il("{corpus}", split, "{lang}.order") for split in SPLITS],
        stats=[il("{corpus}", split, "{lang}.json") for split in SPLITS],
    log:
        logs("intermediate_language/{corpus}.{lang}"),
    benchmark:
        benchmarks("intermediate_language/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=lambda w: plain(policy=STUDY.il, flip=flipped(w)),
        code=code("intermediate_language"),
    script:
        "../scripts/intermediate_language.py"
