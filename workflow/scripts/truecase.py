from job import Job, run_job
from wordorder.config.sections import Language
from wordorder.corpus.sets import write_column
from wordorder.text.pipeline import save_pipeline
from wordorder.text.profile import Profile
from wordorder.text.truecase import learn_truecaser, truecase_column
from wordorder.util.files import read_tokens


@run_job
def main(job: Job) -> None:
    language, column = job.setting("language", Language), job.setting("column", int)
    rows, texts, model = job.inputs("rows"), job.outputs("texts"), job.output("truecaser")
    learn_truecaser(rows[0], column, model, language)
    for split, text in zip(rows, texts, strict=True):
        truecase_column(split, column, model, text, language, job.threads)
    for split, text in zip(job.inputs("raw"), job.outputs("raw"), strict=True):
        write_column(split, column, text)
    save_pipeline(job.output("pipeline"), language, model, None)
    Profile.learn(read_tokens(texts[0])).save(job.output("profile"))
