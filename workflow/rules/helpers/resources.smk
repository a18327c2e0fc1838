# What a job asks of a cluster. None of it is a setting, so changing it reruns nothing.

LIMITS = STUDY.resources
# For stages that stream through a process pool. Snakemake lowers it to the cores given.
POOL = LIMITS.workers


def megabytes(paths):
    """Add up files and folders, as far as they exist yet."""
    files = (file for path in map(Path, paths) for file in [path, *path.rglob("*")])
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def needs(mb=1000, mb_per_mb=0, minutes=15, minutes_per_mb=0.02, gpus=0):
    """Declare memory and time as a base and a part for each megabyte of input. Retries get more."""

    def memory(wildcards, input, attempt):
        return round((mb + mb_per_mb * megabytes(input)) * min(1 + (attempt - 1) / 2, 2))

    def runtime(wildcards, input, attempt):
        estimate = minutes + minutes_per_mb * megabytes(input)
        return min(round(estimate * attempt), LIMITS.max_minutes)

    # Slurm's executor would otherwise start the script once for each GPU.
    return dict(mem_mb=memory, runtime=runtime, gpu=gpus, tasks_per_gpu=0)


TRAINING = needs(LIMITS.model_mb * max(1, LIMITS.gpus), 2, LIMITS.training_minutes, 0, LIMITS.gpus)
TRAINING["cuda_graphs"] = int(LIMITS.cuda_graphs)
DECODING = needs(LIMITS.model_mb, 3, 30, 0.5, min(1, LIMITS.gpus))
# Trainings start first, so that no core is left with one of them at the end.
LONG = 1
