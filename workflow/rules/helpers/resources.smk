# What a job asks of a cluster. None of it is a setting, so changing it reruns nothing.

import os

from wordorder.cli.terminal.estimate import is_brief
from wordorder.config.aligner_check import PRETRAINED
from wordorder.util.gpus import ON_CLUSTER, shortage, visible_gpus

LIMITS = STUDY.resources
# For stages that stream through a process pool. Snakemake lowers it to the cores given.
POOL = LIMITS.workers


# `gpu` is what a job asks of a cluster, and `local_gpus` what it takes of this machine's.
resource_scopes:
    local_gpus="local",


GPUS_HERE = len(visible_gpus()) if workflow.is_main_process else 0
if GPUS_HERE and "local_gpus" not in workflow.global_resources:
    # Snakemake then holds a job back until a card is free, and gives its cores to others.
    workflow.register_resource("local_gpus", GPUS_HERE)
if workflow.remote_exec:
    os.environ[ON_CLUSTER] = "1"


def warn_of_missing_gpus():
    wanted = any(job.resources.get("gpu") for job in workflow.dag.needrun_jobs())
    if wanted and (warning := shortage(LIMITS.gpus, GPUS_HERE)):
        logger.warning(warning)


def worth_a_gpu(rulename, wildcards):
    """Judge a training by its own model, and a job that applies networks by all the study's."""
    output = workflow.get_rule(rulename).output[0].apply_wildcards(wildcards)
    for training in TRAININGS:
        if training.output == output:
            return not is_brief(training.model, training.on_checkpoint)
    pretrained = STUDY.alignment.model == PRETRAINED or STUDY.probing and STUDY.probing.pretrained
    return bool(pretrained) or not all(map(is_brief, STUDY.models.values()))


def megabytes(paths):
    """Add up files and folders, as far as they exist yet."""
    files = (file for path in map(Path, paths) for file in [path, *path.rglob("*")])
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def needs(mb=1000, mb_per_mb=0, minutes=15, minutes_per_mb=0.02, gpus=None):
    """Declare memory and time as a base and a part for each megabyte of input. Retries get more.

    Only a job that runs a network gives `gpus`, even if that is 0.
    """

    def memory(wildcards, input, attempt):
        return round((mb + mb_per_mb * megabytes(input)) * min(1 + (attempt - 1) / 2, 2))

    def runtime(wildcards, input, attempt):
        estimate = minutes + minutes_per_mb * megabytes(input)
        return min(round(estimate * attempt), LIMITS.max_minutes)

    def local_gpus(wildcards, rulename):
        return gpus or int(gpus == 0 and worth_a_gpu(rulename, wildcards))

    # Slurm's executor would otherwise start the script once for each GPU.
    asked = dict(mem_mb=memory, runtime=runtime, gpu=gpus or 0, tasks_per_gpu=0)
    # Slurm's --gpus counts over all nodes, and a training's processes must share one.
    return asked | dict(local_gpus=local_gpus) | (dict(nodes=1) if gpus else {})


TRAINING = needs(LIMITS.model_mb * max(1, LIMITS.gpus), 2, LIMITS.training_minutes, 0, LIMITS.gpus)
TRAINING["cuda_graphs"] = int(LIMITS.cuda_graphs)
DECODING = needs(LIMITS.model_mb, 3, 30, 0.5, min(1, LIMITS.gpus))
# Trainings start first, so that no core is left with one of them at the end.
LONG = 1
