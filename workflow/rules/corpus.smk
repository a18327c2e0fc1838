# From the user's sources to tokenised, cleaned, truecased splits and their subwords.

from wordorder.corpus.locations import dataset_listing, download_path, localise


def parts(corpus):
    """Each text that a corpus is read from: its sources and its languages."""
    section = CORPORA[corpus]
    names = {"train": "train", "external-dev": "dev", "external-test": "test"}
    return {
        part: (section[key], section["languages"]) for part, key in names.items() if key in section
    }


def externals(corpus):
    return [f"external-{name}" for name in HOLDOUT if name in CORPORA[corpus]]


def corpus_files():
    return [
        text(corpus, split, lang)
        for corpus in CORPORA
        for split in ["train", *HOLDOUT, *externals(corpus)]
        for lang in languages(corpus)
    ]


def located(w):
    return localise(*parts(w.corpus)[w.part], seed=[STUDY["data_seed"], w.part])


def tokeniser(lang):
    return {k: v for k, v in language_settings(STUDY, lang).items() if k != "truecase"}


def kytea_models(*langs):
    return [path for lang in langs if (path := tokeniser(lang)["kytea_model"])]


def rows(corpus, split):
    """Both sides of a split, tokenised but not yet truecased."""
    stage = "tokenised" if split.startswith("external") else "split"
    return f"{OUT}/work/{corpus}/{stage}/{split}.tsv"


DOWNLOADS = {
    download_path(source): source
    for corpus in CORPORA
    for sources, _ in parts(corpus).values()
    for source in sources
    if "url" in source
}


# Downloads lie outside the study's folder, so that studies share them. Their paths already
# depend on the address and the checksum, and no change of code should fetch them again.
rule download:
    """Fetch an address, or take it from the mirror."""
    output:
        "downloads/{key,[0-9a-f]+}/{file,[^/]+}",
    log:
        "downloads/logs/{key}.{file}.log",
    conda:
        "../../envs/text.yaml"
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
    conda:
        "../../envs/text.yaml"
    script:
        "../scripts/download_dataset.py"


rule read_sources:
    """Concatenate sources of any format into rows of normalised text."""
    input:
        lambda w: located(w).files,
    output:
        f"{OUT}/work/{{corpus}}/raw/{{part}}.tsv",
    log:
        f"{OUT}/logs/read_sources/{{corpus}}.{{part}}.log",
    benchmark:
        f"{OUT}/benchmarks/read_sources/{{corpus}}.{{part}}.tsv"
    conda:
        "../../envs/text.yaml"
    params:
        settings=lambda w: plain(sources=located(w).sources, languages=parts(w.corpus)[w.part][1]),
        code=code("read_sources"),
    script:
        "../scripts/read_sources.py"


rule tokenise:
    """Tokenise each side as its language asks."""
    input:
        rows=rules.read_sources.output[0],
        models=lambda w: kytea_models(*parts(w.corpus)[w.part][1]),
    output:
        f"{OUT}/work/{{corpus}}/tokenised/{{part}}.tsv",
    log:
        f"{OUT}/logs/tokenise/{{corpus}}.{{part}}.log",
    benchmark:
        f"{OUT}/benchmarks/tokenise/{{corpus}}.{{part}}.tsv"
    conda:
        "../../envs/text.yaml"
    threads: POOL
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
        train=f"{OUT}/work/{{corpus}}/tokenised/train.tsv",
    output:
        train=rows("{corpus}", "train"),
        dev=rows("{corpus}", "dev"),
        test=rows("{corpus}", "test"),
        stats=f"{OUT}/corpus/{{corpus}}/stats.json",
    log:
        f"{OUT}/logs/split_corpus/{{corpus}}.log",
    benchmark:
        f"{OUT}/benchmarks/split_corpus/{{corpus}}.tsv"
    conda:
        "../../envs/text.yaml"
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
        f"{OUT}/work/{{corpus}}/truecaser.{{lang}}",
    log:
        f"{OUT}/logs/learn_truecaser/{{corpus}}.{{lang}}.log",
    benchmark:
        f"{OUT}/benchmarks/learn_truecaser/{{corpus}}.{{lang}}.tsv"
    conda:
        "../../envs/text.yaml"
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
        model=rules.learn_truecaser.output[0],
    output:
        text("{corpus}", "{split}", "{lang}"),
    log:
        f"{OUT}/logs/truecase/{{corpus}}.{{split}}.{{lang}}.log",
    benchmark:
        f"{OUT}/benchmarks/truecase/{{corpus}}.{{split}}.{{lang}}.tsv"
    conda:
        "../../envs/text.yaml"
    threads: lambda w: POOL if w.split == "train" else 1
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
        f"{OUT}/work/{{corpus}}/codes.{{lang}}",
    log:
        f"{OUT}/logs/learn_bpe/{{corpus}}.{{lang}}.log",
    benchmark:
        f"{OUT}/benchmarks/learn_bpe/{{corpus}}.{{lang}}.tsv"
    conda:
        "../../envs/text.yaml"
    params:
        settings=plain(merges=STUDY["text"]["merges"]),
        code=code("learn_bpe"),
    script:
        "../scripts/learn_bpe.py"


rule subwords:
    """Gather all that turns a language's raw text into a network's input."""
    input:
        truecaser=rules.learn_truecaser.output[0],
        codes=rules.learn_bpe.output[0],
        texts=[text("{corpus}", "train", "{lang}")],
    output:
        directory(f"{OUT}/subwords/{{corpus}}/{{lang}}"),
    log:
        f"{OUT}/logs/subwords/{{corpus}}.{{lang}}.log",
    benchmark:
        f"{OUT}/benchmarks/subwords/{{corpus}}.{{lang}}.tsv"
    conda:
        "../../envs/text.yaml"
    params:
        settings=lambda w: plain(tokeniser(w.lang)),
        code=code("subwords"),
    script:
        "../scripts/subwords.py"
