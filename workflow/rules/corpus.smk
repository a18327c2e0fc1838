# From the user's sources to tokenised, cleaned, truecased splits and their subwords.


include: "helpers/corpus.smk"


# Downloads lie outside the study's folder, so that studies share them. Their paths already
# depend on the address and the checksum, and no change of code should fetch them again.
# They run where Snakemake does, since compute nodes often have no network.
rule download:
    """Fetch an address, or take it from the mirror."""
    output:
        "downloads/{key,[0-9a-f]+}/{file,[^/]+}",
    log:
        "downloads/logs/{key}.{file}.log",
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(minutes=600),
    params:
        settings=lambda w, output: plain(
            {k: v for k, v in DOWNLOADS[output[0]].items() if k in ("url", "sha256", "md5")}
        ),
    script:
        "../scripts/download.py"


rule download_dataset:
    """Look an id up in mtdata's index, and fetch its files."""
    output:
        dataset_listing("{dataset,[^/]+}", ["{languages,[^/]+}"]),
    log:
        "downloads/logs/{dataset}.{languages}.log",
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(minutes=600),
    script:
        "../scripts/download_dataset.py"


rule read_sources:
    """Concatenate sources of any format into rows of normalised text."""
    input:
        lambda w: located(w.corpus, w.part).files,
    output:
        f"{OUT}/interim/{{corpus}}/raw/{{part}}.tsv",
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
            sources=located(w.corpus, w.part).sources, languages=parts(w.corpus)[w.part][1]
        ),
        code=code("read_sources"),
    script:
        "../scripts/read_sources.py"


rule tokenise:
    """Tokenise each side as its language asks."""
    input:
        rows=rules.read_sources.output[0],
        models=lambda w: kytea_models(*parts(w.corpus)[w.part][1]),
    output:
        f"{OUT}/interim/{{corpus}}/tokenised/{{part}}.tsv",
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
        settings=lambda w: plain(languages=list(map(tokeniser, parts(w.corpus)[w.part][1]))),
        code=code("tokenise"),
    script:
        "../scripts/tokenise.py"


rule split_corpus:
    """Drop unfit pairs, counting each reason, and draw the hold-out."""
    input:
        unpack(
            lambda w: {s.removeprefix("external-"): rows(w.corpus, s) for s in externals(w.corpus)}
        ),
        train=f"{OUT}/interim/{{corpus}}/tokenised/train.tsv",
    output:
        train=rows("{corpus}", "train"),
        dev=rows("{corpus}", "dev"),
        test=rows("{corpus}", "test"),
        stats=f"{OUT}/corpus/{{corpus}}/stats.json",
    log:
        logs("split_corpus/{corpus}"),
    benchmark:
        benchmarks("split_corpus/{corpus}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(mb_per_mb=2),
    params:
        settings=lambda w: plain(
            {key: STUDY["text"][key] for key in ("max_tokens", "deduplicate", "remove_overlap")},
            holdout=CORPORA[w.corpus]["holdout"],
            seed=STUDY["data_seed"],
        ),
        code=code("split_corpus"),
    script:
        "../scripts/split_corpus.py"


rule learn_truecaser:
    """Count each word's usual case in the training split."""
    input:
        rows("{corpus}", "train"),
    output:
        truecaser("{corpus}", "{lang}"),
    log:
        logs("learn_truecaser/{corpus}.{lang}"),
    benchmark:
        benchmarks("learn_truecaser/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(mb_per_mb=2),
    params:
        settings=lambda w: plain(
            column=languages(w.corpus).index(w.lang),
            enabled=language_settings(STUDY, w.lang)["truecase"],
        ),
        code=code("learn_truecaser"),
    script:
        "../scripts/learn_truecaser.py"


rule truecase:
    """Write one side of a split, truecased."""
    input:
        rows=lambda w: rows(w.corpus, w.split),
        model=truecaser("{corpus}", "{lang}"),
    output:
        text("{corpus}", "{split}", "{lang}"),
    log:
        logs("truecase/{corpus}.{split}.{lang}"),
    benchmark:
        benchmarks("truecase/{corpus}.{split}.{lang}")
    conda:
        "../../envs/text.yaml"
    threads: pool_for_training
    resources:
        **needs(mb_per_mb=4),
    params:
        settings=lambda w: plain(column=languages(w.corpus).index(w.lang)),
        code=code("truecase"),
    script:
        "../scripts/truecase.py"


rule learn_bpe:
    """Learn one language's BPE merges from the training split."""
    input:
        text("{corpus}", "train", "{lang}"),
    output:
        f"{OUT}/interim/{{corpus}}/codes.{{lang}}",
    log:
        logs("learn_bpe/{corpus}.{lang}"),
    benchmark:
        benchmarks("learn_bpe/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(mb_per_mb=8),
    params:
        settings=plain(merges=STUDY["text"]["merges"]),
        code=code("learn_bpe"),
    script:
        "../scripts/learn_bpe.py"


rule subwords:
    """Gather all that turns a language's raw text into a network's input."""
    input:
        truecaser=truecaser("{corpus}", "{lang}"),
        codes=rules.learn_bpe.output[0],
        texts=[text("{corpus}", "train", "{lang}")],
    output:
        directory(f"{OUT}/subwords/{{corpus}}/reordering/{{lang}}"),
    log:
        logs("subwords/{corpus}.{lang}"),
    benchmark:
        benchmarks("subwords/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(mb_per_mb=2),
    params:
        settings=lambda w: plain(tokeniser(w.lang)),
        code=code("subwords"),
    script:
        "../scripts/subwords.py"
