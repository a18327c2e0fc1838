from job import Job, run_job
from training_job import fit_of
from wordorder.components import REORDERERS
from wordorder.config.models import Architecture
from wordorder.reorder.training import train_reorderer


@run_job
def main(job: Job) -> None:
    reorderer = REORDERERS.find(job.setting("reorderer", str))
    train_reorderer(
        reorderer, job.setting("shape", Architecture), job.input("subwords"), fit_of(job)
    )
