from job import Job, run_job
from wordorder.nn.folder import TEXT
from wordorder.probe.examples import write_wrd_examples
from wordorder.probe.pretrained import pretrained_tokenizer


@run_job
def main(job: Job) -> None:
    tokenizer = pretrained_tokenizer(job.input("checkpoint") / TEXT)
    for x, y, folder in zip(
        job.inputs("xs"), job.inputs("ys"), job.outputs("examples"), strict=True
    ):
        write_wrd_examples(x, y, tokenizer, folder)
