from job import Job, run


def main(job: Job) -> None:
    # Imported here, so that a missing extra is reported as any other fault of the user's is.
    from wordorder.nn.pretrained import fetch

    job.call(fetch)


run(main)
