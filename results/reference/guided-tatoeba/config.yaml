# After `--preset small`: its guided decoder and the two baselines.

smt: {systems: [lexicalized, lexicalized-wide, guided]}
