# The networks that order the source for a phrase-based system, and how well they do it.


rule ranked_examples:
    """Give each source word the rank that its links have in the target's order."""
    input:
        text=lambda w: paths.sources(w.corpus, FITTED, w.lang),
        other=paths.texts("{corpus}", FITTED, "{lang}"),
        links=lambda w: [paths.links(w.corpus, split) for split in FITTED],
        subwords=lambda w: paths.subwords(w.corpus, paths.other(w.corpus, w.lang)),
    output:
        folder=[directory(each) for each in paths.examples("smt/{corpus}/{lang}/pairwise").values()],
    threads: LIMITS.threads
    resources:
        **needs(2000, 2),
    params:
        call=["reorder.examples:write_ranked_examples"],
        settings=lambda w: plain(
            flip=not paths.flipped(w.corpus, w.lang), policy=smt.section.il.for_measuring()
        ),
    script:
        "../scripts/call.py"


# These run the other way: from the real source to the target's order.
use rule train_reorderer as train_preorderer with:
    input:
        unpack(reorderers.preorderer_data),
    output:
        folder=directory(paths.trained(SMT_MODEL)),
    wildcard_constraints:
        system=one_of(SOURCE_MODELS),
    resources:
        **needs.training(reorderers.preorderer),
    params:
        settings=lambda w: reorderers.preorderer(w).settings(),
        code=lambda w: reorderers.preorderer(w).code(),


rule preorder:
    """Reorder the source by the pointer's prediction, and move the training links along."""
    input:
        model=paths.model("smt", "{corpus}", "{lang}", PREORDER, "{seed}"),
        sources=lambda w: smt.variant_sources(w.corpus, w.lang, "plain"),
        links=lambda w: paths.links(w.corpus, "train"),
    output:
        texts=smt.variant_sources("{corpus}", "{lang}", "preorder-{seed}"),
        orders=[
            smt.file("{corpus}", "{lang}", f"preorder-{{seed}}/{split}.order") for split in SPLITS
        ],
        moved=smt.file("{corpus}", "{lang}", "preorder-{seed}/train.links"),
    conda:
        reorderers.env
    threads: LIMITS.threads
    resources:
        **needs.decoding(),
    params:
        settings=lambda w: plain(flip=paths.flipped(w.corpus, w.lang)),
        code=hash_files(reorderers.search_files(PREORDER)),
    script:
        "../scripts/preorder.py"


rule predict_orders:
    """Order the source of each set that has links, for `tau` and `frs`."""
    input:
        model=SMT_MODEL,
        texts=lambda w: [text for text, _ in smt.linked_sets(w.corpus, w.lang).values()],
    output:
        predictions=directory(paths.predictions(SMT_MODEL)),
    wildcard_constraints:
        system=one_of(SOURCE_MODELS),
    conda:
        reorderers.env
    threads: LIMITS.threads
    resources:
        **needs.decoding(),
    params:
        call=["reorder.prediction:order_sets"],
        settings=lambda w: plain(sets=list(smt.linked_sets(w.corpus, w.lang))),
        code=lambda w: hash_files(reorderers.search_files(w.system)),
    script:
        "../scripts/call.py"
