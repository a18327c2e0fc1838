# wordorder run --profile slurm --default-resources slurm_partition=NAME slurm_account=NAME
# Each rule declares its own threads, memory, time and GPUs.
executor: slurm
jobs: 100
local-cores: 2
# A job that reaches its time limit is tried again with more, and a training resumes.
retries: 5
keep-going: true
latency-wait: 60
