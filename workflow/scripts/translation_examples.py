from job import Job, run_job
from wordorder.probe.examples import write_translation_examples


@run_job
def main(job: Job) -> None:
    for split in ("train", "dev"):
        write_translation_examples(
            job.inputs(split), job.inputs("subwords"), job.output(split), job.threads
        )
