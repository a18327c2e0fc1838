from job import Job, run_job
from wordorder.config.sections import Language
from wordorder.text.bpe import learn_codes
from wordorder.text.subwords import save_subwords


@run_job
def main(job: Job) -> None:
    texts, codes = job.inputs("texts"), job.output("codes")
    learn_codes(texts, job.setting("merges", int), codes, job.threads)
    language = job.setting("language", Language)
    save_subwords(
        job.output("subwords"), language, job.input("truecaser"), codes, texts, job.threads
    )
