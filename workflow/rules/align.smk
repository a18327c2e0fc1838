# Word links, and the intermediate language that follows from them.


ALIGNMENT = study.alignment


rule align_shard:
    """Link one share of a corpus, with an aligner that learns nothing from it."""
    input:
        sources=lambda w: paths.texts(w.corpus, SPLITS, paths.languages(w.corpus)[0]),
        targets=lambda w: paths.texts(w.corpus, SPLITS, paths.languages(w.corpus)[1]),
        checkpoint=paths.aligner_inputs(ALIGNMENT),
    output:
        shard=paths.interim("{corpus}", "link-shards/{part}"),
    conda:
        env("hf" if ALIGNMENT.pretrained else "text")
    threads: LIMITS.threads
    resources:
        **needs.aligning(sharded=True),
    params:
        call=["align.corpus:align_shard"],
        settings=lambda w: aligner.settings(
            w, number=int(w.part), cache=paths.interim(w.corpus, "link-cache")
        ),
        code=hash_files(ALIGNMENT.files),
    script:
        "../scripts/call.py"


rule align:
    """Link the words of each pair of sentences, or gather the shards' links."""
    input:
        sources=rules.align_shard.input.sources,
        targets=rules.align_shard.input.targets,
        shards=aligner.shards,
    output:
        links=[f"{OUT}/align/{{corpus}}/{split}.links" for split in SPLITS],
    threads: LIMITS.workers if ALIGNMENT.learns else 1
    resources:
        **(needs.aligning(sharded=False) if ALIGNMENT.learns else needs()),
    params:
        call=["align.corpus:align_splits"],
        settings=lambda w: aligner.settings(w, apart=aligner.apart(w.corpus)),
        code=hash_files(ALIGNMENT.files),
    script:
        "../scripts/call.py"


rule read_gold:
    """Check the human links, and truecase their sentences as the corpus's are."""
    input:
        files=lambda w: users_inputs(aligner.gold_files(w.corpus)),
        truecasers=lambda w: [paths.truecaser(w.corpus, lang) for lang in paths.languages(w.corpus)],
    output:
        rows=paths.interim("{corpus}", "gold.tsv"),
        texts=[paths.gold("{corpus}", side) for side in ("source", "target")],
        links=paths.gold("{corpus}", "human.links"),
    params:
        settings=lambda w: plain(
            gold=study.gold[w.corpus],
            languages=list(map(study.language, paths.languages(w.corpus))),
        ),
    script:
        "../scripts/read_gold.py"


# The gold sentences get a run of their own, or they would change the links that models train on.
use rule align as align_gold with:
    input:
        sources=lambda w: aligner.gold_texts(w.corpus, 0),
        targets=lambda w: aligner.gold_texts(w.corpus, 1),
        checkpoint=paths.aligner_inputs(ALIGNMENT),
    output:
        links=[paths.gold("{corpus}", "aligner.links")],
    conda:
        env("hf" if ALIGNMENT.pretrained else "text")
    resources:
        **needs.aligning(sharded=False),
    params:
        settings=lambda w: aligner.settings(w),
        code=hash_files(ALIGNMENT.files),


rule select_links:
    """Give a split its lines of the user's own links."""
    input:
        corpus=rules.split_corpus.input.train,
        links=lambda w: as_input(study.corpora[w.corpus].links),
        split=lambda w: paths.rows(w.corpus, w.split),
    output:
        supplied=f"{OUT}/align/{{corpus}}/{{split}}.supplied",
    params:
        call=["align.reading:select_links"],
    script:
        "../scripts/call.py"


rule intermediate_language:
    """Put each target sentence's words into its source's order."""
    input:
        source=lambda w: paths.sources(w.corpus, SPLITS, w.lang),
        target=rules.truecase.output.text,
        links=lambda w: [paths.links(w.corpus, s) for s in SPLITS if paths.languages(w.corpus)[1:]],
    output:
        text=[paths.il("{corpus}", split, "{lang}") for split in SPLITS],
        order=[paths.il("{corpus}", split, "{lang}.order") for split in SPLITS],
        stats=[paths.il("{corpus}", split, "{lang}.json") for split in SPLITS],
    params:
        call=["align.il:write_il"],
        settings=lambda w: plain(
            policy=study.il, flip=paths.flipped(w.corpus, w.lang), seed=study.data_seed
        ),
    script:
        "../scripts/call.py"


use rule intermediate_language as postordering_il with:
    output:
        text=[paths.il("{corpus}", split, "{lang}", POSTORDERING) for split in SPLITS],
        order=[paths.il("{corpus}", split, "{lang}.order", POSTORDERING) for split in SPLITS],
        stats=[paths.il("{corpus}", split, "{lang}.json", POSTORDERING) for split in SPLITS],
    params:
        settings=lambda w: plain(
            policy=smt.section.il, flip=paths.flipped(w.corpus, w.lang), seed=study.data_seed
        ),
