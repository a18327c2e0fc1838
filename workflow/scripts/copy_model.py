import shutil

from job import Job, job
from wordorder.util.files import replacing


@job
def main(snakemake: Job) -> None:
    with replacing(snakemake.output[0]) as temporary:
        shutil.copytree(snakemake.input[0], temporary, ignore=shutil.ignore_patterns(".*"))
