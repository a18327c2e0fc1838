from job import Job, run_job
from wordorder.align.gold import import_gold
from wordorder.config.sections import Gold, Language
from wordorder.text.truecase import truecase_column


@run_job
def main(job: Job) -> None:
    import_gold(job.setting("gold", Gold), job.output("rows"), job.output("links"))
    languages = job.setting("languages", list[Language])
    sides = zip(job.inputs("truecasers"), job.outputs("texts"), languages, strict=True)
    for column, (truecaser, text, language) in enumerate(sides):
        truecase_column(job.output("rows"), column, truecaser, text, language, job.threads)
