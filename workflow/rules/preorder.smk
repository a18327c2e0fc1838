# The networks that order the source for a phrase-based system, and how well they do it.


include: "helpers/preorder.smk"


rule ranked_examples:
    """Give each source word the rank that its links have in the target's order."""
    input:
        texts=lambda w: [text(w.corpus, s, other_side(w.corpus, w.lang)) for s in ("train", "dev")],
        others=[text("{corpus}", split, "{lang}") for split in ("train", "dev")],
        links=lambda w: [links(w.corpus, split) for split in ("train", "dev")],
        subwords=lambda w: preorderer_data(w.corpus, w.lang, PAIRWISE)["subwords"],
    output:
        examples=[directory(ranked("{corpus}", "{lang}", split)) for split in ("train", "dev")],
    log:
        logs("ranked_examples/{corpus}.{lang}"),
    benchmark:
        benchmarks("ranked_examples/{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(2000, 2),
    params:
        settings=lambda w: plain(flip=not flipped(w), policy=STUDY.il.without_chance()),
        code=code("ranked_examples"),
    script:
        "../scripts/ranked_examples.py"


# These run the other way: from the real source to the target's order.
use rule train_reorderer as train_preorderer with:
    input:
        unpack(lambda w: preorderer_data(w.corpus, w.lang, w.system)),
    output:
        network=directory(trained(smt_model("{corpus}", "{lang}", "{system}", "{seed}"))),
    log:
        logs("train_preorderer/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("train_preorderer/{corpus}.{lang}.{system}.{seed}")
    wildcard_constraints:
        system=one_of(SOURCE_MODELS),
    params:
        settings=lambda w: this_preorderer(w).settings(reorderer=SOURCE_MODELS[w.system].name),
        code=lambda w: this_preorderer(w).code(),


use rule reorderer_folder as preorderer_folder with:
    input:
        network=rules.train_preorderer.output.network,
        profile=lambda w: profile(w.corpus, other_side(w.corpus, w.lang)),
    output:
        model=directory(smt_model("{corpus}", "{lang}", "{system}", "{seed}")),
    log:
        logs("preorderer_folder/{corpus}.{lang}.{system}.{seed}"),
    wildcard_constraints:
        system=one_of(SOURCE_MODELS),
    params:
        settings=lambda w: this_preorderer(w).folder_settings(),
        code=code("model_folder"),


rule preorder:
    """Reorder the source by the pointer's prediction, and move the training links along."""
    input:
        model=smt_model("{corpus}", "{lang}", PREORDER, "{seed}"),
        sources=lambda w: smt_sources(w.corpus, w.lang, "plain"),
        links=lambda w: links(w.corpus, "train"),
    output:
        texts=smt_sources("{corpus}", "{lang}", "preorder-{seed}"),
        orders=[
            phrases("{corpus}", "{lang}", f"preorder-{{seed}}/{split}.order") for split in SPLITS
        ],
        links=phrases("{corpus}", "{lang}", "preorder-{seed}/train.links"),
    log:
        logs("preorder/{corpus}.{lang}.{seed}"),
    benchmark:
        benchmarks("preorder/{corpus}.{lang}.{seed}")
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS.threads
    resources:
        **DECODING,
    params:
        settings=lambda w: plain(flip=flipped(w)),
        code=code("preorder", lambda w: search_files(SOURCE_MODELS[PREORDER])),
    script:
        "../scripts/preorder.py"


rule predict_orders:
    """Order the source of each set that has links, for `tau` and `frs`."""
    input:
        model=rules.preorderer_folder.output.model,
        texts=lambda w: [each.text for each in linked_sets(w.corpus, w.lang).values()],
    output:
        predictions=directory(predictions("smt", "{corpus}", "{lang}", "{system}", "{seed}")),
    log:
        logs("predict_orders/{corpus}.{lang}.{system}.{seed}"),
    benchmark:
        benchmarks("predict_orders/{corpus}.{lang}.{system}.{seed}")
    wildcard_constraints:
        system=one_of(SOURCE_MODELS),
    conda:
        "../../envs/torch.yaml"
    threads: LIMITS.threads
    resources:
        **DECODING,
    params:
        settings=lambda w: plain(sets=list(linked_sets(w.corpus, w.lang))),
        code=code("predict_orders", lambda w: search_files(SOURCE_MODELS[w.system])),
    script:
        "../scripts/predict_orders.py"
