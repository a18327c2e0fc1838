from job import Job, run_job
from wordorder.align.il import write_il
from wordorder.config.sections import Policy


@run_job
def main(job: Job) -> None:
    flip, policy = job.setting("flip", bool), job.setting("policy", Policy)
    seed = job.setting("seed", int)
    inputs = zip(job.inputs("sources"), job.inputs("targets"), job.inputs("links"), strict=True)
    outputs = zip(job.outputs("texts"), job.outputs("orders"), job.outputs("stats"), strict=True)
    for (source, target, links), (text, order, stats) in zip(inputs, outputs, strict=True):
        write_il(
            source,
            target,
            links,
            flip=flip,
            policy=policy,
            text=text,
            order=order,
            stats=stats,
            seed=seed,
        )
