# Only keys that Snakemake 7 knows, so that an old one gets as far as the Snakefile's refusal.

rerun-incomplete: true
# The default scheduler starts a solver over and over while a job waits for cores.
scheduler: greedy
