#!/bin/sh
# Print `running`, `success` or `failed` for a job's id. Without this, Snakemake would wait for
# ever on a job that the scheduler has killed.
id=${1%%;*}
state=$(squeue --noheader --states=all --format=%T --jobs="$id" 2>/dev/null)
[ -n "$state" ] || state=$(sacct --noheader --allocations --parsable2 --format=State --jobs="$id")
case $state in
    COMPLETED) echo success ;;
    BOOT_FAIL | CANCELLED* | DEADLINE | FAILED | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED | TIMEOUT)
        echo failed ;;
    *) echo running ;;
esac
