from job import Job, run_job
from wordorder.nn.device import own_device
from wordorder.probe.detection import load_detector


@run_job
def main(job: Job) -> None:
    with own_device() as device:
        load_detector(job.input("model"), device).predict(job.sets("xs"), job.output("predictions"))
