# After --preset small: three seeds of the README's translators. scores.tsv has Japanese to English.
seeds: [1, 2, 3]
smt: {systems: [lexicalized-wide, guided, neural]}
