from job import Job, run_job
from wordorder.reorder.prediction import reorder_sets


@run_job
def main(job: Job) -> None:
    constrained = job.setting("constrained", bool)
    reorder_sets(
        job.input("model"), job.sets("texts"), job.output("predictions"), constrained=constrained
    )
