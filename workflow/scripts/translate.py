from job import Job, run_job
from wordorder.nn.device import own_device
from wordorder.probe.translation import load_translator


@run_job
def main(job: Job) -> None:
    with own_device() as device:
        translator = load_translator(job.input("model"), device)
        translator.predict(job.sets("texts"), job.output("predictions"))
