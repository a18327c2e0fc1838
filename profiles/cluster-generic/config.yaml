# For any scheduler: copy this folder, and put its three commands in place of Slurm's.
# The first must print the job's id and nothing else.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  mkdir -p .snakemake/cluster &&
  sbatch --parsable --job-name={rule} --output=.snakemake/cluster/%j.log
  --nodes=1 --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  $(test {resources.gpu} = 0 || echo --gres=gpu:{resources.gpu})
cluster-generic-status-cmd: status.sh
cluster-generic-cancel-cmd: scancel
jobs: 100
local-cores: 2
# A job that reaches its time limit is tried again with more, and a training resumes.
retries: 5
keep-going: true
latency-wait: 60
