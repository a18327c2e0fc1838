from job import Job, run_job
from wordorder.probe.examples import own_tokenizer, write_wrd_examples


@run_job
def main(job: Job) -> None:
    tokenizer = own_tokenizer(job.input("subwords"), job.setting("unit", str))
    for x, y, folder in zip(
        job.inputs("xs"), job.inputs("ys"), job.outputs("examples"), strict=True
    ):
        write_wrd_examples(x, y, tokenizer, folder, job.threads)
