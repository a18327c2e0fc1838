# Snakemake's own `code` trigger misses the library and fires on a mere touch, so each rule
# carries a hash of its code as a parameter instead.
rerun-triggers: [mtime, params, input, software-env]
rerun-incomplete: true
# Compare inputs of any size by content, so that touching a corpus reruns nothing.
max-checksum-file-size: 1000GB
# The default scheduler starts a solver over and over while a job waits for cores.
scheduler: greedy
