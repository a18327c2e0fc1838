from job import Job, run_job
from wordorder.config.sections import Language
from wordorder.metrics.evaluation import score_outputs
from wordorder.metrics.labels import Evaluation


@run_job
def main(job: Job) -> None:
    score_outputs(
        job.setting("evaluations", list[Evaluation]),
        job.setting("language", Language),
        job.input("truecaser"),
        job.output("statistics"),
        job.threads,
    )
