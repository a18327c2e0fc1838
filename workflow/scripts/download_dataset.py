from job import Job, run_job
from wordorder.sources.mtdata import fetch_dataset
from wordorder.util.files import write_json


@run_job
def main(job: Job) -> None:
    listing, languages = job.output("listing"), job.setting("languages", list[str])
    sources = fetch_dataset(job.setting("dataset", str), languages, listing.parent, job.mirror)
    write_json(listing, sources)
