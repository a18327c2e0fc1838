# scores.tsv, the papers' tables and figures, and the page that shows them.


report: "../report/workflow.rst"


rule collect_scores:
    """Join every study's scores in one table."""
    input:
        tables=list(scoring.scored()),
    output:
        scores=f"{OUT}/scores.tsv",
    localrule: True
    params:
        call=["metrics.labels:collect_scores"],
    script:
        "../scripts/call.py"


rule describe:
    """Tabulate the lines read and kept, the networks, the inputs' checksums and the signatures."""
    input:
        counts=[*scoring.corpus_counts(), *scoring.il_counts()],
        folders=[network.folder for network in scoring.networks],
        files=users_inputs(scoring.input_files()),
        statistics=[folder for name in scoring.studies for folder in scoring.statistics(name)],
    output:
        **{name: paths.table(name) for name in DESCRIBED},
    params:
        settings=plain(
            corpus_labels=scoring.corpus_counts(),
            il_labels=scoring.il_counts(),
            labels=[network.label for network in scoring.networks],
            input_files=scoring.input_files(),
        ),
    script:
        "../scripts/describe.py"


rule page:
    """Write the tables for readers, draw the figures, and put everything on one page."""
    input:
        scores=[path for _, each in scoring.summaries() for path in scoring.tables(each).values()],
        counts=rules.describe.output,
    output:
        page=report(f"{OUT}/report.html", "../report/page.rst", "Report"),
        tsv=report(list(map(paths.table, table_titles(study))), "../report/table.rst", "Tables"),
        latex=[f"{OUT}/tables/{name}.tex" for name in table_titles(study)],
        svg=report(
            [f"{OUT}/figures/{name}.svg" for name in figure_titles(study)],
            "../report/figure.rst",
            "Figures",
        ),
        others=expand(
            f"{OUT}/figures/{{name}}.{{end}}", name=figure_titles(study), end=["pdf", "tsv"]
        ),
    localrule: True
    conda:
        "../../envs/report.yaml"
    params:
        call=["report.page:write_report"],
        settings=plain(study=replace(study, resources=None, mirror=None)),
        code=hash_files(TEMPLATES.iterdir()),
    script:
        "../scripts/call.py"
