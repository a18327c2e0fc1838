from job import Job, job


@job
def main(snakemake: Job) -> None:
    # Imported here, so that a missing extra is reported as any other fault of the user's is.
    from wordorder.probe.pretrained import fetch_checkpoint

    fetch_checkpoint(snakemake.params.settings["name"], snakemake.output[0])
