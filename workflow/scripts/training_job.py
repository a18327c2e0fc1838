"""What the training scripts share."""

from job import Job
from wordorder.nn.train.fitting import Fit
from wordorder.nn.train.schedule import Training


def fit_of(job: Job) -> Fit:
    return Fit(
        train=job.input("train"),
        dev=job.input("dev"),
        plan=job.setting("training", Training),
        folder=job.output("network"),
        checkpoints=job.setting("checkpoints", str),
        gpus=job.gpus,
        capture=job.cuda_graphs,
    )
