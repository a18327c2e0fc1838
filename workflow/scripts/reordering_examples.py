from job import Job, run_job
from wordorder.components import REORDERERS
from wordorder.reorder.examples import write_reordering_examples


@run_job
def main(job: Job) -> None:
    splits = zip(job.inputs("texts"), job.inputs("orders"), job.outputs("examples"), strict=True)
    for text, order, folder in splits:
        write_reordering_examples(
            text,
            order,
            job.input("subwords"),
            folder,
            reorderer=REORDERERS.find(job.setting("reorderer", str)),
            to_il=job.setting("to_il", bool),
            workers=job.threads,
        )
