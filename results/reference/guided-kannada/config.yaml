# After ../kannada/config.yaml: eflomal's links, the pointer, and the guided decoder with its baselines.

alignment: {model: eflomal, stem: 4}
reordering: {systems: [pointer]}
smt: {systems: [lexicalized, lexicalized-wide, guided]}
