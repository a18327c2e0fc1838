from job import Job, run_job
from wordorder.config.sections import Policy
from wordorder.reorder.examples import write_ranked_examples


@run_job
def main(job: Job) -> None:
    inputs = map(job.inputs, ["others", "texts", "links"])
    for other, text, links, folder in zip(*inputs, job.outputs("examples"), strict=True):
        write_ranked_examples(
            other,
            text,
            links,
            job.input("subwords"),
            folder,
            flip=job.setting("flip", bool),
            policy=job.setting("policy", Policy),
            workers=job.threads,
        )
