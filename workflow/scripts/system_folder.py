from job import Job, run_job
from wordorder.api.phrase_folder import Parts, save_system
from wordorder.config.sections import Search
from wordorder.nn.card import Card


@run_job
def main(job: Job) -> None:
    parts = Parts(
        table=job.input("table"),
        language_model=job.input("language_model"),
        weights=job.input("weights"),
        history=job.input("history"),
        source=job.input("source"),
        target=job.input("target"),
        profile=job.input("profile"),
        preorderer=job.optional_input("preorderer"),
        guide=job.optional_input("guide"),
        reorderer=job.optional_input("reorderer"),
    )
    save_system(
        job.output("model"),
        parts,
        job.setting("card", Card),
        job.setting("search", Search),
        constrained=job.setting("constrained", bool),
        order_cost=job.setting("order_cost", str),
    )
