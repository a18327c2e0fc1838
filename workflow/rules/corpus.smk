# From the user's sources to tokenised, cleaned, truecased splits and their subwords.


# Downloads lie outside the study's folder, so that studies share them. Their paths already
# depend on the URL and the checksum, and no change of code should fetch them again.
# They run where Snakemake does, since compute nodes often have no network.
rule download:
    """Fetch a URL, or take it from the mirror."""
    output:
        target="downloads/{key,[0-9a-f]+}/{file,[^/]+}",
    log:
        "downloads/logs/{key}.{file}.log",
    localrule: True
    resources:
        **needs(minutes=600),
    params:
        call=["sources.download:fetch"],
        settings=lambda w, output: corpora.download_settings(output[0]),
    script:
        "../scripts/call.py"


rule download_dataset:
    """Look an id up in mtdata's index, and fetch its files."""
    output:
        listing=dataset_listing("{dataset,[^/]+}", ["{languages,[^/]+}"]),
    log:
        "downloads/logs/{dataset}.{languages}.log",
    localrule: True
    resources:
        **needs(minutes=600),
    params:
        call=["sources.download:fetch_dataset"],
        settings=lambda w, output: plain(dataset=w.dataset, languages=w.languages.split("+")),
    script:
        "../scripts/call.py"


rule read_sources:
    """Concatenate sources of any format into rows of normalised text."""
    input:
        files=lambda w: users_inputs(corpora.located(w.corpus, w.part).files),
    output:
        raw=paths.interim("{corpus}", "raw/{part}.tsv"),
    resources:
        **needs(2000, minutes_per_mb=0.1),
    params:
        call=["sources.read:read_sources"],
        settings=corpora.reading_settings,
    script:
        "../scripts/call.py"


rule tokenise:
    """Tokenise each side as its language asks."""
    input:
        rows=rules.read_sources.output.raw,
        models=lambda w: users_inputs(each.kytea_model for each in corpora.part_languages(w)),
    output:
        tokenised=paths.interim("{corpus}", "tokenised/{part}.tsv"),
    threads: LIMITS.workers
    resources:
        **needs(3000),
    params:
        call=["text.tokenise:tokenise_rows"],
        settings=lambda w: plain(languages=corpora.part_languages(w)),
    script:
        "../scripts/call.py"


rule split_corpus:
    """Drop unusable pairs, counting each reason, and draw the hold-out."""
    input:
        train=paths.interim("{corpus}", "tokenised/train.tsv"),
        raw=lambda w: corpora.held_out_of(w.corpus, "raw"),
        tokenised=lambda w: corpora.held_out_of(w.corpus, "tokenised"),
        dev=lambda w: paths.rows(w.corpus, "external-dev") if study.corpora[w.corpus].dev else [],
        test=lambda w: paths.rows(w.corpus, "external-test") if study.corpora[w.corpus].test else [],
    output:
        splits=[paths.rows("{corpus}", split) for split in SPLITS],
        raw_splits=[paths.interim("{corpus}", f"split/{split}.raw.tsv") for split in HOLDOUT],
        stats=f"{OUT}/corpus/{{corpus}}/stats.json",
    resources:
        **needs(mb_per_mb=1),
    params:
        call=["corpus.split:split_corpus", "corpus.clean:write_raw_rows"],
        settings=corpora.split_settings,
    script:
        "../scripts/call.py"


rule truecase:
    """Learn each word's usual case and the text's conventions, and write one side of every split."""
    input:
        rows=rules.split_corpus.output.splits,
        raw=rules.split_corpus.output.raw_splits,
        read=[paths.interim("{corpus}", "raw/train.tsv"), rules.split_corpus.input.train],
    output:
        text=paths.texts("{corpus}", SPLITS, "{lang}"),
        raw_text=[paths.raw_text("{corpus}", split, "{lang}") for split in HOLDOUT],
        truecaser=paths.truecaser("{corpus}", "{lang}"),
        conventions=paths.conventions("{corpus}", "{lang}"),
        pipeline=directory(paths.pipeline("{corpus}", "{lang}")),
        profile=paths.profile("{corpus}", "{lang}"),
    threads: LIMITS.workers
    resources:
        **needs(mb_per_mb=4),
    params:
        settings=corpora.side_settings,
    script:
        "../scripts/truecase.py"


rule test_set:
    """Write one side of a dev or test set of the user's, truecased and raw."""
    input:
        rows=paths.rows("{corpus}", "{split}"),
        raw=paths.interim("{corpus}", "raw/{split}.tsv"),
        truecaser=paths.truecaser("{corpus}", "{lang}"),
    output:
        text=paths.text("{corpus}", "{split}", "{lang}"),
        raw_text=paths.raw_text("{corpus}", "{split}", "{lang}"),
    wildcard_constraints:
        split=one_of(corpora.other_sets()),
    resources:
        **needs(mb_per_mb=20),
    params:
        call=["text.truecase:truecase_column", "corpus.clean:write_column"],
        settings=corpora.side_settings,
    script:
        "../scripts/call.py"


rule count_overlap:
    """Count a test set's sentences that the training text has too."""
    input:
        rows=paths.rows("{corpus}", "{split}"),
        train=paths.rows("{corpus}", "train"),
    output:
        stats=paths.interim("{corpus}", "overlap/{split}.json"),
    params:
        call=["corpus.clean:count_overlap"],
    script:
        "../scripts/call.py"


rule subwords:
    """Learn a language's BPE merges, and gather all that turns its text into a network's input."""
    input:
        truecaser=paths.truecaser("{corpus}", "{lang}"),
        conventions=paths.conventions("{corpus}", "{lang}"),
        texts=[paths.text("{corpus}", "train", "{lang}")],
    output:
        codes=paths.interim("{corpus}", "codes.{lang}"),
        folder=directory(paths.subwords("{corpus}", "{lang}")),
    threads: LIMITS.threads
    resources:
        **needs(mb_per_mb=8),
    params:
        call=["text.bpe:learn_codes", "text.subwords:save_subwords"],
        settings=lambda w: plain(language=study.language(w.lang), merges=study.text.merges),
    script:
        "../scripts/call.py"
