# scores.tsv, the papers' tables and figures, and the page that shows them.


include: "helpers/report.smk"


report: "../report/workflow.rst"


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


rule describe_data:
    """Tabulate the lines read, dropped and kept, and what flatters the IL."""
    input:
        corpus=list(corpus_counts()),
        il=list(il_counts()),
    output:
        corpus=table("corpus"),
        il=table("il"),
    log:
        logs("describe_data"),
    localrule: True
    conda:
        "../../envs/report.yaml"
    resources:
        **needs(),
    params:
        settings=plain(corpus=list(corpus_counts().values()), il=list(il_counts().values())),
        code=code("describe_data"),
    script:
        "../scripts/describe_data.py"


rule describe_models:
    """Tabulate every network's size, speed and validations."""
    input:
        list(MODELS),
    output:
        models=table("models"),
        training=table("training"),
    log:
        logs("describe_models"),
    localrule: True
    conda:
        "../../envs/report.yaml"
    resources:
        **needs(),
    params:
        settings=plain(labels=list(MODELS.values())),
        code=code("describe_models"),
    script:
        "../scripts/describe_models.py"


rule describe_inputs:
    """Record the input files' checksums, and the metrics' signatures."""
    input:
        input_files(),
    output:
        inputs=table("inputs"),
        signatures=table("signatures"),
    log:
        logs("describe_inputs"),
    conda:
        "../../envs/text.yaml"
    resources:
        **needs(),
    params:
        code=code("describe_inputs"),
    script:
        "../scripts/describe_inputs.py"


rule paper_tables:
    """Set our scores beside the papers', as TSV and LaTeX."""
    input:
        RESULTS,
    output:
        tsv=shown(map(table, table_titles(STUDY)), "table", "Tables"),
        latex=[f"{OUT}/tables/{name}.tex" for name in table_titles(STUDY)],
    log:
        logs("paper_tables"),
    localrule: True
    conda:
        "../../envs/report.yaml"
    resources:
        **needs(),
    params:
        settings=plain(DESCRIBED),
        code=code("paper_tables"),
    script:
        "../scripts/paper_tables.py"


rule figures:
    """Draw the papers' figures, the scores by length and the training curves."""
    input:
        RESULTS,
    output:
        svg=shown(
            [f"{OUT}/figures/{name}.svg" for name in figure_titles(STUDY)], "figure", "Figures"
        ),
        pdf=[f"{OUT}/figures/{name}.pdf" for name in figure_titles(STUDY)],
    log:
        logs("figures"),
    localrule: True
    conda:
        "../../envs/report.yaml"
    resources:
        **needs(),
    params:
        settings=plain(DESCRIBED),
        code=code("figures"),
    script:
        "../scripts/figures.py"


rule page:
    """Put everything on one page."""
    input:
        rules.collect_scores.output,
        rules.paper_tables.output,
        example_files(),
        [ROOT / "workflow" / "report" / name for name in ("parts.html", "style.css")],
        tables=[*RESULTS, *rules.describe_inputs.output],
        figures=[f"{OUT}/figures/{name}.svg" for name in figure_titles(STUDY)],
        template=ROOT / "workflow" / "report" / "page.html",
    output:
        shown([f"{OUT}/report.html"], "page", "Report"),
    log:
        logs("page"),
    localrule: True
    conda:
        "../../envs/report.yaml"
    resources:
        **needs(),
    params:
        settings=plain(study=DESCRIBED, examples=examples()),
        code=code("page"),
    script:
        "../scripts/page.py"
