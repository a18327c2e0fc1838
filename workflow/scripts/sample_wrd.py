from job import Job, run
from wordorder.config.sections import Language
from wordorder.probe.moves import sample_split
from wordorder.text.languages import token_limit


def main(job: Job, language: Language, max_tokens: int | None) -> None:
    job.call(sample_split, max_tokens=token_limit(language, max_tokens))


run(main)
