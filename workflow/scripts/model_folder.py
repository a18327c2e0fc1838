from job import Job, run_job
from wordorder.nn.card import PROFILE, Card, publish
from wordorder.nn.folder import RAW_TEXT


@run_job
def main(job: Job) -> None:
    contents = {PROFILE: job.input("profile")}
    if pipeline := job.optional_input("pipeline"):
        contents[RAW_TEXT] = pipeline
    facts = job.setting("facts", dict[str, str])
    publish(job.input("network"), job.output("model"), job.setting("card", Card), contents, facts)
