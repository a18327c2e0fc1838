# How every translation and reference of a test set orders its words.


ANALYSIS = analysis.folder("{corpus}", "{lang}", "{split}")
BY_ENCODER = analysis.section.alignment.pretrained


rule link_translations:
    """Tokenise a test set's translations, and link the words of those that are new."""
    input:
        unpack(analysis.inputs),
    output:
        links=directory(f"{ANALYSIS}/links"),
    conda:
        env("hf" if BY_ENCODER else "text")
    threads: LIMITS.threads if BY_ENCODER else LIMITS.workers
    resources:
        **(needs(4000, 0, 120, 0, min(1, LIMITS.gpus)) if BY_ENCODER else needs(3000)),
    params:
        call=["analysis.reading:link_test_set"],
        settings=analysis.link_settings,
        code=hash_files(analysis.section.alignment.files),
    script:
        "../scripts/call.py"


rule analyse:
    """Measure each translation's order, and write the test set's own page."""
    input:
        links=rules.link_translations.output.links,
    output:
        scores=f"{ANALYSIS}/scores.tsv",
        tests=f"{ANALYSIS}/tables/analysis-tests.tsv",
        remarks=f"{ANALYSIS}/tables/analysis-remarks.tsv",
        page=f"{ANALYSIS}/report.html",
        sentences=f"{ANALYSIS}/sentences.tsv",
    conda:
        "../../envs/report.yaml"
    resources:
        **needs(1000, 20, 15, 0.5),
    params:
        call=["analysis.output:analyse_folder"],
        settings=analysis.settings,
        code=hash_files(TEMPLATES.iterdir()),
    script:
        "../scripts/call.py"


rule summarise_analysis:
    """Join the test sets' scores and tests."""
    input:
        each_scores=analysis.tables("scores.tsv"),
        each_tests=analysis.tables("tables/analysis-tests.tsv"),
        each_remarks=analysis.tables("tables/analysis-remarks.tsv"),
        pages=analysis.tables("report.html"),
    output:
        **scoring.summary_outputs("analysis"),
    params:
        settings=lambda w: scoring.summary_settings("analysis"),
    script:
        "../scripts/summarise_analysis.py"
