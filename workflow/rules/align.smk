# Word links, and the intermediate language that follows from them.


include: "helpers/align.smk"


rule fetch_aligner:
    """Copy the aligner's checkpoint from the Hugging Face hub or from the user's folder."""
    input:
        files=theirs(*checkpoint_files()),
    output:
        checkpoint=directory(ALIGNER_CHECKPOINT),
    log:
        logs("fetch_aligner"),
    benchmark:
        benchmarks("fetch_aligner")
    localrule: True
    conda:
        "../../envs/hf.yaml"
    resources:
        **needs(8000, minutes=120),
    params:
        settings=plain(alignment=STUDY.alignment),
        code=code("fetch_aligner"),
    script:
        "../scripts/fetch_aligner.py"


rule align:
    """Link the words of each pair of sentences."""
    input:
        sources=lambda w: [text(w.corpus, split, languages(w.corpus)[0]) for split in SPLITS],
        targets=lambda w: [text(w.corpus, split, languages(w.corpus)[1]) for split in SPLITS],
        checkpoint=ALIGNER_CHECKPOINT if IS_NEURAL else [],
    output:
        links=[f"{OUT}/align/{{corpus}}/{split}.links" for split in SPLITS],
    log:
        logs("align/{corpus}"),
    benchmark:
        benchmarks("align/{corpus}")
    conda:
        aligner_env
    threads: ALIGNER_THREADS
    resources:
        **aligner_needs(),
    params:
        settings=lambda w: plain(alignment=STUDY.alignment, apart=aligned_apart(w.corpus)),
        code=code("align", aligner_files),
    script:
        "../scripts/align.py"


rule read_gold:
    """Check the human links, and truecase their sentences as the corpus's are."""
    input:
        files=lambda w: theirs(*gold_files(w.corpus)),
        truecasers=lambda w: [truecaser(w.corpus, lang) for lang in languages(w.corpus)],
    output:
        rows=interim("{corpus}", "gold.tsv"),
        texts=[gold("{corpus}", side) for side in ("source", "target")],
        links=gold("{corpus}", "human.links"),
    log:
        logs("read_gold/{corpus}"),
    benchmark:
        benchmarks("read_gold/{corpus}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=lambda w: plain(
            gold=STUDY.gold[w.corpus], languages=list(map(STUDY.language, languages(w.corpus)))
        ),
        code=code("read_gold"),
    script:
        "../scripts/read_gold.py"


# In a run of its own: in that of `align`, they would change the links that the models train on.
rule align_gold:
    """Align the gold sentences together with the corpus, and keep only their links."""
    input:
        sources=rules.align.input.sources if ALIGNER_LEARNS else [],
        targets=rules.align.input.targets if ALIGNER_LEARNS else [],
        source=gold("{corpus}", "source"),
        target=gold("{corpus}", "target"),
        checkpoint=ALIGNER_CHECKPOINT if IS_NEURAL else [],
    output:
        links=gold("{corpus}", "aligner.links"),
    log:
        logs("align_gold/{corpus}"),
    benchmark:
        benchmarks("align_gold/{corpus}")
    conda:
        aligner_env
    threads: ALIGNER_THREADS
    resources:
        **aligner_needs(),
    params:
        settings=plain(alignment=STUDY.alignment),
        code=code("align_gold", aligner_files),
    script:
        "../scripts/align_gold.py"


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
        settings=lambda w: plain(policy=STUDY.il, flip=flipped(w), seed=STUDY.data_seed),
        code=code("intermediate_language"),
    script:
        "../scripts/intermediate_language.py"
