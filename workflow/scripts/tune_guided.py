from job import Job, run_job
from tuning_job import run_tuning
from wordorder.reorder.reorderer import load_reorderer
from wordorder.smt.guide import Guide


@run_job
def main(job: Job) -> None:
    # One pass over the dev set is not worth a GPU, which would then idle through the tuning.
    model = load_reorderer(job.input("guide"), "cpu")
    run_tuning(job, Guide(model.precedence, job.setting("order_cost", str)))
