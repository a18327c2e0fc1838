from job import Job, run
from wordorder.text.bpe import learn_codes
from wordorder.text.subwords import save_subwords


def main(job: Job) -> None:
    job.call(learn_codes)
    job.call(save_subwords)


run(main)
