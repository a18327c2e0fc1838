from job import Job, run_job
from wordorder.config.sections import Language
from wordorder.probe.sides import write_sides


@run_job
def main(job: Job) -> None:
    write_sides(
        job.input("rows"),
        job.inputs("truecasers"),
        job.inputs("held_out"),
        job.inputs("xs"),
        job.inputs("ys"),
        languages=job.setting("languages", list[Language]),
        source=job.output("source"),
        target=job.output("target"),
        stats=job.output("stats"),
        column=job.setting("column", int),
        remove_overlap=job.setting("remove_overlap", bool),
    )
