from job import Job, run_job
from training_job import fit_of
from wordorder.config.models import Architecture
from wordorder.probe.training import probe_checkpoint, probe_new_encoder, probe_translator


@run_job
def main(job: Job) -> None:
    condition, dropout = job.setting("condition", str), job.setting("dropout", float)
    if checkpoint := job.optional_input("checkpoint"):
        probe_checkpoint(condition, checkpoint, dropout, fit_of(job))
    elif translator := job.optional_input("translator"):
        probe_translator(translator, dropout, fit_of(job))
    else:
        shape = job.setting("shape", Architecture)
        probe_new_encoder(condition, shape, job.input("subwords"), dropout, fit_of(job))
