# Scores of any system that writes text.


include: "helpers/score.smk"


rule score_text:
    """Compute each metric's statistics for every sentence, which makes resampling cheap."""
    input:
        hypotheses=prediction("{study}", "{corpus}", "{lang}", "{system}", "{seed}", "{part}"),
        references=lambda w: text(w.corpus, w.part.removeprefix("moved-"), w.lang),
    output:
        statistics("{study}", "{corpus}", "{lang}", "{system}", "{seed}", "{part}"),
    log:
        logs("score_text/{study}.{corpus}.{lang}.{system}.{seed}.{part}"),
    benchmark:
        benchmarks("score_text/{study}.{corpus}.{lang}.{system}.{seed}.{part}")
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(mb_per_mb=20, minutes_per_mb=1),
    params:
        code=code("score_text"),
    script:
        "../scripts/score_text.py"
