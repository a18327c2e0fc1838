# Scores, their intervals and paired tests.


rule score_text:
    """Compute each metric's statistics for every sentence that a study wrote in a language."""
    input:
        unpack(scoring.inputs),
        pipeline=paths.pipeline("{corpus}", "{lang}"),
    output:
        folder=directory(f"{OUT}/statistics/{{study}}/{{corpus}}/{{lang}}"),
    threads: LIMITS.workers
    resources:
        **needs(2000, 20, 15, 1),
    params:
        call=["metrics.evaluation:score_outputs"],
        settings=lambda w: plain(evaluations=scoring.evaluations(w)),
    script:
        "../scripts/call.py"


for name, summary in scoring.summaries():
    if "lengths" in summary.kinds:

        rule:
            """Give each score its interval, split it by length, and test it against the baselines."""
            name:
                f"summarise_{summary.name}"
            input:
                folders=scoring.statistics(name),
            output:
                **scoring.summary_outputs(summary.name),
            resources:
                **needs(mb_per_mb=30, minutes_per_mb=1),
            params:
                call=["metrics.runs:write_summaries", "metrics.labels:write_key"],
                settings=scoring.summary_settings(name, **vars(summary)),
            script:
                "../scripts/call.py"


rule summarise_alignment:
    """Score the aligner's links against human ones, and the IL that follows from each."""
    input:
        files=[
            paths.gold(corpus, name)
            for corpus in study.gold
            for name in ("source", "target", "human.links", "aligner.links")
        ],
    output:
        **scoring.summary_outputs("alignment"),
    params:
        call=["align.quality:write_quality", "metrics.labels:write_key"],
        settings=lambda w: scoring.summary_settings(
            "alignment", runs=aligner.runs(), policy=study.il.for_measuring()
        ),
    script:
        "../scripts/call.py"


rule summarise_order:
    """Score the orders that the smt study's networks give the source, against those of links."""
    input:
        **smt.order_inputs(),
    output:
        **scoring.summary_outputs("order"),
    params:
        call=["align.quality:write_order_quality", "metrics.labels:write_key"],
        settings=lambda w: scoring.summary_settings(
            "smt", sets=list(smt.ordered_sets()), policy=smt.section.il.for_measuring()
        ),
    script:
        "../scripts/call.py"


rule summarise_wrd:
    """Give each accuracy its interval, split it by layer and distance, and test the encoders."""
    input:
        **probing.instance_files(probing.sets),
        detectors=[paths.predictions(network.folder) for network in probing.detectors()],
        ngram=probing.ngram_predictions if NGRAM in probing.section.controls else [],
        bits=[probing.bits(network.folder) for network in probing.coded()],
    output:
        **scoring.summary_outputs("wrd"),
    resources:
        **needs(2000, minutes_per_mb=1),
    params:
        call=["probe.summary:write_wrd_tables", "metrics.labels:write_key"],
        settings=lambda w: scoring.summary_settings(
            "probing", runs=probing.runs(), coded=[network.label for network in probing.coded()]
        ),
    script:
        "../scripts/call.py"
