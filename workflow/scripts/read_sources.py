from job import Job, job
from wordorder.sources.read import read_sources
from wordorder.util.files import read_json


@job
def main(snakemake: Job) -> None:
    settings = snakemake.params.settings
    listed = (read_json(s["listing"]) if "listing" in s else [s] for s in settings["sources"])
    read_sources([s for some in listed for s in some], settings["languages"], snakemake.output[0])
