# scores.tsv, the papers' tables and figures, and the page that shows them.


include: "helpers/report.smk"


report: "../report/workflow.rst"


rule collect_scores:
    """Join every study's scores in one table."""
    input:
        tables=list(SCORED),
    output:
        scores=f"{OUT}/scores.tsv",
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


rule describe:
    """Tabulate the lines read and kept, the networks, the inputs' checksums and the signatures."""
    input:
        corpus=list(corpus_counts()),
        il=list(il_counts()),
        models=list(MODELS),
        files=theirs(*input_files()),
        statistics=[folder for study in STUDIES for folder in statistics(study)],
    output:
        **{
            name: table(name)
            for name in ("corpus", "il", "models", "training", "inputs", "signatures")
        },
    log:
        logs("describe"),
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        settings=plain(
            corpus=list(corpus_counts().values()),
            il=list(il_counts().values()),
            models=[network.label for network in MODELS.values()],
            files=input_files(),
        ),
        code=code("describe"),
    script:
        "../scripts/describe.py"


rule page:
    """Write the tables for readers, draw the figures, and put everything on one page."""
    input:
        tables=[*RESULTS, *rules.describe.output],
        template=ROOT / "workflow" / "report" / "page.html",
        parts=sorted(p for p in (ROOT / "workflow" / "report").iterdir() if p.suffix != ".rst"),
    output:
        page=shown([f"{OUT}/report.html"], "page", "Report")[0],
        tsv=shown(map(table, table_titles(STUDY)), "table", "Tables"),
        latex=[f"{OUT}/tables/{name}.tex" for name in table_titles(STUDY)],
        svg=shown(
            [f"{OUT}/figures/{name}.svg" for name in figure_titles(STUDY)], "figure", "Figures"
        ),
        pdf=[f"{OUT}/figures/{name}.pdf" for name in figure_titles(STUDY)],
    log:
        logs("page"),
    localrule: True
    conda:
        "../../envs/report.yaml"
    resources:
        **needs(),
    params:
        settings=plain(study=replace(STUDY, resources=None, mirror=None), samples=samples()),
        code=code("page"),
    script:
        "../scripts/page.py"
