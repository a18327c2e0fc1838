# Scores, their intervals and paired tests.


include: "helpers/score.smk"


rule score_text:
    """Compute each metric's statistics for every sentence that a study wrote in a language."""
    input:
        unpack(scoring_inputs),
        truecaser=truecaser("{corpus}", "{lang}"),
    output:
        statistics=directory(f"{OUT}/statistics/{{study}}/{{corpus}}/{{lang}}"),
    log:
        logs("score_text/{study}.{corpus}.{lang}"),
    benchmark:
        benchmarks("score_text/{study}.{corpus}.{lang}")
    conda:
        "../../envs/text.yaml"
    threads: POOL
    resources:
        **needs(2000, 20, 15, 1),
    params:
        settings=lambda w: plain(evaluations=evaluations(w), language=STUDY.language(w.lang)),
        code=code("score_text"),
    script:
        "../scripts/score_text.py"


rule summarise_reordering:
    """Give each score its interval, split it by length, and test it against the baselines."""
    input:
        statistics=statistics("reordering"),
    output:
        **summary_files("reordering"),
    log:
        logs("summarise_reordering"),
    benchmark:
        benchmarks("summarise_reordering")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(mb_per_mb=30, minutes_per_mb=1),
    params:
        settings=summary_settings("reordering", ["il", "transformer"]),
        code=code("summarise_text"),
    script:
        "../scripts/summarise_text.py"


use rule summarise_reordering as summarise_smt with:
    input:
        statistics=statistics("smt"),
    output:
        **summary_files("smt"),
    log:
        logs("summarise_smt"),
    benchmark:
        benchmarks("summarise_smt")
    params:
        settings=summary_settings("smt", ["lexicalized", "lexicalized-wide", "monotone"]),
        code=code("summarise_text"),


use rule summarise_reordering as summarise_translation with:
    input:
        statistics=statistics("probing"),
    output:
        **summary_files("translation"),
    log:
        logs("summarise_translation"),
    benchmark:
        benchmarks("summarise_translation")
    params:
        settings=summary_settings("probing", list(PROBED_ENCODERS), conditions={"nmt": "nmt"}),
        code=code("summarise_text"),


use rule summarise_reordering as summarise_moved with:
    input:
        statistics=statistics("probing"),
    output:
        **summary_files("moved"),
    log:
        logs("summarise_moved"),
    benchmark:
        benchmarks("summarise_moved")
    params:
        settings=summary_settings(
            "probing", ["clean"], "condition", {"nmt": "clean", "moved": "moved"}
        ),
        code=code("summarise_text"),


rule summarise_alignment:
    """Score the aligner's links against human ones, and the IL that follows from each."""
    input:
        sources=[gold(corpus, "source") for corpus in STUDY.gold],
        targets=[gold(corpus, "target") for corpus in STUDY.gold],
        human=[gold(corpus, "human.links") for corpus in STUDY.gold],
        links=[gold(corpus, "aligner.links") for corpus in STUDY.gold],
    output:
        **summary_files("alignment"),
    log:
        logs("summarise_alignment"),
    benchmark:
        benchmarks("summarise_alignment")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=lambda w: plain(
            runs=[
                run_label("alignment", corpus, *languages(corpus), ALIGNER.name, None, "gold")
                for corpus in STUDY.gold
            ],
            policy=STUDY.il.without_chance(),
            resamples=STUDY.resamples,
            key=study_key("alignment"),
        ),
        code=code("summarise_alignment"),
    script:
        "../scripts/summarise_alignment.py"


rule summarise_order:
    """Score the orders that the smt study's networks give the source, against those of links."""
    input:
        texts=[each.linked.text for each in ordered_sets()],
        links=[each.linked.links for each in ordered_sets()],
        predictions=order_predictions(),
    output:
        **summary_files("order"),
    log:
        logs("summarise_order"),
    benchmark:
        benchmarks("summarise_order")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=lambda w: plain(
            sets=list(ordered_sets()),
            policy=STUDY.il.without_chance(),
            resamples=STUDY.resamples,
            key=study_key("smt"),
        ),
        code=code("summarise_order"),
    script:
        "../scripts/summarise_order.py"


rule summarise_wrd:
    """Give each accuracy its interval, split it by layer and distance, and test the encoders."""
    input:
        xs=[instances(name, "x") for name in WRD_SETS],
        ys=[instances(name, "y") for name in WRD_SETS],
        detectors=list(DETECTORS),
    output:
        **summary_files("wrd"),
    log:
        logs("summarise_wrd"),
    benchmark:
        benchmarks("summarise_wrd")
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(2000, minutes_per_mb=1),
    params:
        settings=lambda w: plain(
            runs=[
                run_label("probing", FIRST, PROBED, PROBED, "chance", None),
                *(network.label for network in DETECTORS.values()),
            ],
            resamples=STUDY.resamples,
            key=study_key("probing"),
        ),
        code=code("summarise_wrd"),
    script:
        "../scripts/summarise_wrd.py"
