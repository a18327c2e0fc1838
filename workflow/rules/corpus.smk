# From the user's sources to tokenised, cleaned, truecased splits and their subwords.


include: "helpers/corpus.smk"


# Downloads lie outside the study's folder, so that studies share them. Their paths already
# depend on the URL and the checksum, and no change of code should fetch them again.
# They run where Snakemake does, since compute nodes often have no network.
rule download:
    """Fetch a URL, or take it from the mirror."""
    output:
        file="downloads/{key,[0-9a-f]+}/{file,[^/]+}",
    log:
        "downloads/logs/{key}.{file}.log",
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(minutes=600),
    params:
        settings=lambda w, output: plain(
            url=DOWNLOADS[output[0]]["url"],
            checksums={k: v for k, v in DOWNLOADS[output[0]].items() if k in ("sha256", "md5")},
        ),
    script:
        "../scripts/download.py"


rule download_dataset:
    """Look an id up in mtdata's index, and fetch its files."""
    output:
        listing=dataset_listing("{dataset,[^/]+}", ["{languages,[^/]+}"]),
    log:
        "downloads/logs/{dataset}.{languages}.log",
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(minutes=600),
    params:
        settings=lambda w, output: plain(dataset=w.dataset, languages=w.languages.split("+")),
    script:
        "../scripts/download_dataset.py"


rule read_sources:
    """Concatenate sources of any format into rows of normalised text."""
    input:
        files=lambda w: theirs(*located(w.corpus, w.part).files),
    output:
        rows=interim("{corpus}", "raw/{part}.tsv"),
    log:
        logs("read_sources/{corpus}.{part}"),
    benchmark:
        benchmarks("read_sources/{corpus}.{part}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(2000, minutes_per_mb=0.1),
    params:
        settings=lambda w: plain(
            sources=located(w.corpus, w.part).sources,
            languages=parts(w.corpus)[w.part][1],
            pretokenised=w.part == "train" and bool(CORPORA[w.corpus].links),
        ),
        code=code("read_sources"),
    script:
        "../scripts/read_sources.py"


rule tokenise:
    """Tokenise each side as its language asks."""
    input:
        rows=rules.read_sources.output.rows,
        models=lambda w: theirs(*(language.kytea_model for language in part_languages(w))),
    output:
        rows=interim("{corpus}", "tokenised/{part}.tsv"),
    log:
        logs("tokenise/{corpus}.{part}"),
    benchmark:
        benchmarks("tokenise/{corpus}.{part}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(3000),
    params:
        settings=lambda w: plain(languages=part_languages(w)),
        code=code("tokenise"),
    script:
        "../scripts/tokenise.py"


rule split_corpus:
    """Drop unfit pairs, counting each reason, and draw the hold-out."""
    input:
        train=interim("{corpus}", "tokenised/train.tsv"),
        raw=interim("{corpus}", "raw/train.tsv"),
        dev=lambda w: rows(w.corpus, "external-dev") if CORPORA[w.corpus].dev else [],
        test=lambda w: rows(w.corpus, "external-test") if CORPORA[w.corpus].test else [],
    output:
        train=rows("{corpus}", "train"),
        dev=rows("{corpus}", "dev"),
        test=rows("{corpus}", "test"),
        raw=[interim("{corpus}", f"split/{split}.raw.tsv") for split in HOLDOUT],
        stats=f"{OUT}/corpus/{{corpus}}/stats.json",
    log:
        logs("split_corpus/{corpus}"),
    benchmark:
        benchmarks("split_corpus/{corpus}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(mb_per_mb=1),
    params:
        settings=lambda w: plain(
            name=w.corpus,
            cleaning=structure(Cleaning, STUDY.text),
            holdout=CORPORA[w.corpus].holdout,
            languages=list(map(STUDY.language, languages(w.corpus))),
            seed=STUDY.data_seed,
        ),
        code=code("split_corpus"),
    script:
        "../scripts/split_corpus.py"


rule truecase:
    """Learn each word's usual case from the training split, and write one side of every split."""
    input:
        rows=[rows("{corpus}", split) for split in SPLITS],
        raw=rules.split_corpus.output.raw,
    output:
        texts=[text("{corpus}", split, "{lang}") for split in SPLITS],
        raw=[raw_text("{corpus}", split, "{lang}") for split in HOLDOUT],
        truecaser=truecaser("{corpus}", "{lang}"),
        pipeline=directory(pipeline("{corpus}", "{lang}")),
        profile=profile("{corpus}", "{lang}"),
    log:
        logs("truecase/{corpus}.{lang}"),
    benchmark:
        benchmarks("truecase/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(mb_per_mb=4),
    params:
        settings=side_settings,
        code=code("truecase"),
    script:
        "../scripts/truecase.py"


rule test_set:
    """Write one side of a dev or test set of the user's, truecased and raw."""
    input:
        rows=rows("{corpus}", "{split}"),
        raw=interim("{corpus}", "raw/{split}.tsv"),
        truecaser=truecaser("{corpus}", "{lang}"),
    output:
        text=text("{corpus}", "{split}", "{lang}"),
        raw=raw_text("{corpus}", "{split}", "{lang}"),
    log:
        logs("test_set/{corpus}.{split}.{lang}"),
    benchmark:
        benchmarks("test_set/{corpus}.{split}.{lang}")
    wildcard_constraints:
        split=one_of(OTHER_SETS),
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(mb_per_mb=20),
    params:
        settings=side_settings,
        code=code("test_set"),
    script:
        "../scripts/test_set.py"


rule count_overlap:
    """Count a test set's sentences that the training text has too."""
    input:
        rows=rows("{corpus}", "{split}"),
        train=rows("{corpus}", "train"),
    output:
        stats=interim("{corpus}", "overlap/{split}.json"),
    log:
        logs("count_overlap/{corpus}.{split}"),
    benchmark:
        benchmarks("count_overlap/{corpus}.{split}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        code=code("count_overlap"),
    script:
        "../scripts/count_overlap.py"


rule subwords:
    """Learn a language's BPE merges, and gather all that turns its text into a network's input."""
    input:
        truecaser=truecaser("{corpus}", "{lang}"),
        texts=[text("{corpus}", "train", "{lang}")],
    output:
        codes=interim("{corpus}", "codes.{lang}"),
        subwords=directory(f"{OUT}/subwords/{{corpus}}/reordering/{{lang}}"),
    log:
        logs("subwords/{corpus}.{lang}"),
    benchmark:
        benchmarks("subwords/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(mb_per_mb=8),
    params:
        settings=lambda w: plain(language=STUDY.language(w.lang), merges=STUDY.text.merges),
        code=code("subwords"),
    script:
        "../scripts/subwords.py"
