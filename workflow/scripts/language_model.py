from job import Job, run_job
from wordorder.config.sections import LanguageModel
from wordorder.smt.lm.kneser_ney import estimate


@run_job
def main(job: Job) -> None:
    model = job.setting("model", LanguageModel)
    estimate(job.inputs("texts"), job.output("arpa"), order=model.order, lmplz=model.lmplz)
