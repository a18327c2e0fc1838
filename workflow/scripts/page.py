from job import Job, run_job
from wordorder.config.sections import Study
from wordorder.report.figures import write_figures
from wordorder.report.page import write_page
from wordorder.report.results import Results
from wordorder.report.samples import Samples
from wordorder.report.tables import write_tables
from wordorder.text.languages import resolved


@run_job
def main(job: Job) -> None:
    study = job.setting("study", Study)
    results = Results.load(study, job.inputs("tables"))
    write_tables(results, job.outputs("tsv"), job.outputs("latex"))
    write_figures(results, job.outputs("svg"), job.outputs("pdf"))
    codes = (code for corpus in study.corpora.values() for code in corpus.languages)
    tokenizers = {code: str(resolved(study.language(code)).tokenizer) for code in codes}
    samples = job.setting("samples", Samples)
    write_page(
        results, job.outputs("svg"), job.input("template"), job.output("page"), samples, tokenizers
    )
