# scores.tsv, the papers' tables and figures, and the page that shows them.


def asked_for():
    return [study for study in STUDIES if study in STUDY]


def study_target(study):
    return lambda w: [f"{OUT}/tables/{study}-scores.tsv", f"{OUT}/scores.tsv"]


rule collect_scores:
    """Join every study's scores in one table."""
    input:
        [f"{OUT}/tables/{study}-scores.tsv" for study in asked_for()],
    output:
        f"{OUT}/scores.tsv",
    log:
        f"{OUT}/logs/collect_scores.log",
    conda:
        "../../envs/text.yaml"
    params:
        code=code("collect_scores"),
    script:
        "../scripts/collect_scores.py"
