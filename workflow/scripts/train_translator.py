from job import Job, run_job
from training_job import fit_of
from wordorder.config.models import Architecture
from wordorder.probe.translation_training import train_translator


@run_job
def main(job: Job) -> None:
    source, target = job.inputs("subwords")
    train_translator(job.setting("shape", Architecture), source, target, fit_of(job))
