# Language models in a reorderer's search. Nothing here trains a network.


use rule language_model as reordering_language_model with:
    input:
        texts=[paths.text("{corpus}", "train", "{lang}")],
    output:
        arpa=paths.interim("{corpus}", "lm/{lang}/lm.arpa"),
    params:
        settings=plain(order=5, lmplz=LM.lmplz),


use rule pack_language_model as pack_reordering_language_model with:
    input:
        arpa=rules.reordering_language_model.output.arpa,
    output:
        folder=directory(reorderers.ngrams("{corpus}", "{lang}")),


rule lm_folder:
    """Choose the language model's weight on dev, and gather the system's folder."""
    input:
        unpack(reorderers.lm_inputs),
    output:
        folder=directory(REORDERER),
    wildcard_constraints:
        system=one_of(reorderers.with_lm),
    conda:
        reorderers.env
    threads: LIMITS.threads
    resources:
        **needs.decoding(),
    params:
        call=["reorder.prediction:write_lm_folder"],
        settings=lambda w: plain(card=reorderers.lm_card(w)),
        code=lambda w: hash_files(reorderers.search_files(w.system)),
    script:
        "../scripts/call.py"
