from job import Job, run_job
from wordorder.metrics.labels import Label
from wordorder.metrics.runs import write_signatures
from wordorder.report.records import describe_corpora, describe_il, describe_inputs, describe_models


@run_job
def main(job: Job) -> None:
    describe_corpora(job.inputs("corpus"), job.setting("corpus", list[Label]), job.output("corpus"))
    describe_il(job.inputs("il"), job.setting("il", list[Label]), job.output("il"))
    describe_models(
        job.inputs("models"),
        job.setting("models", list[Label]),
        job.output("models"),
        job.output("training"),
    )
    describe_inputs(job.setting("files", list[str]), job.output("inputs"))
    write_signatures(job.inputs("statistics"), job.output("signatures"))
