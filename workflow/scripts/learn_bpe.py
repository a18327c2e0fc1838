from job import Job, run_job
from wordorder.text.bpe import learn_codes


@run_job
def main(job: Job) -> None:
    learn_codes(job.inputs("texts"), job.setting("merges", int), job.output("codes"), job.threads)
