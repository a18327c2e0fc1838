# scores.tsv, the papers' tables and figures, and the page that shows them.


include: "helpers/report.smk"


rule collect_scores:
    """Join every study's scores in one table."""
    input:
        SCORED,
    output:
        f"{OUT}/scores.tsv",
    log:
        logs("collect_scores"),
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        code=code("collect_scores"),
    script:
        "../scripts/collect_scores.py"
