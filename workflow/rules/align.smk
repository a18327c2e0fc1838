# Word links, and the intermediate language that follows from them.

# What each aligner trains on. The one that sees the hold-out supplies the hold-out's links.
SCOPES = {"train": ["train"], "all": ["train", *HOLDOUT]}


def directional_links(w):
    # Where the hold-out is also the test set of translation, nothing that trains on links may
    # get them from an aligner that saw it.
    unseen = w.split == "train" and len(externals(w.corpus)) < len(HOLDOUT)
    folder = f"{OUT}/align/{w.corpus}/{'train' if unseen else 'all'}"
    return [f"{folder}/{w.split}.{direction}" for direction in ("forward", "reverse")]


def links(corpus, split):
    """Pharaoh links from the corpus's first language to its second."""
    return f"{OUT}/align/{corpus}/{split}.links"


rule align_train:
    """Run fast_align's model in one direction, on the training split."""
    input:
        sources=lambda w: [text(w.corpus, s, languages(w.corpus)[0]) for s in SCOPES[w.scope]],
        targets=lambda w: [text(w.corpus, s, languages(w.corpus)[1]) for s in SCOPES[w.scope]],
    output:
        f"{OUT}/align/{{corpus}}/{{scope,train}}/train.{{direction}}",
    log:
        f"{OUT}/logs/align/{{corpus}}.{{scope}}.{{direction}}.log",
    benchmark:
        f"{OUT}/benchmarks/align/{{corpus}}.{{scope}}.{{direction}}.tsv"
    conda:
        "../../envs/text.yaml"
    params:
        settings=lambda w: plain(STUDY["alignment"], reverse=w.direction == "reverse"),
        code=code("align"),
    script:
        "../scripts/align.py"


use rule align_train as align_all with:
    output:
        [f"{OUT}/align/{{corpus}}/{{scope,all}}/{split}.{{direction}}" for split in SCOPES["all"]],


rule symmetrise:
    """Join the two directions by grow-diag-final-and."""
    input:
        directional_links,
    output:
        links("{corpus}", "{split}"),
    log:
        f"{OUT}/logs/symmetrise/{{corpus}}.{{split}}.log",
    benchmark:
        f"{OUT}/benchmarks/symmetrise/{{corpus}}.{{split}}.tsv"
    conda:
        "../../envs/text.yaml"
    threads: lambda w: POOL if w.split == "train" else 1
    params:
        code=code("symmetrise"),
    script:
        "../scripts/symmetrise.py"


rule intermediate_language:
    """Put each target sentence's words into its source's order."""
    input:
        source=lambda w: text(w.corpus, w.split, other_side(w.corpus, w.lang)),
        target=text("{corpus}", "{split}", "{lang}"),
        links=links("{corpus}", "{split}"),
    output:
        text=f"{OUT}/il/{{corpus}}/{{split}}.{{lang}}",
        order=f"{OUT}/il/{{corpus}}/{{split}}.{{lang}}.order",
        stats=f"{OUT}/il/{{corpus}}/{{split}}.{{lang}}.json",
    log:
        f"{OUT}/logs/intermediate_language/{{corpus}}.{{split}}.{{lang}}.log",
    benchmark:
        f"{OUT}/benchmarks/intermediate_language/{{corpus}}.{{split}}.{{lang}}.tsv"
    conda:
        "../../envs/text.yaml"
    params:
        settings=lambda w: plain(policy=STUDY["il"], flip=w.lang == languages(w.corpus)[0]),
        code=code("intermediate_language"),
    script:
        "../scripts/intermediate_language.py"
