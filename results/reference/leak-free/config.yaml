# After ../kannada/config.yaml: an IL whose order comes from the links alone.

name: leak-free
il: {ties: shuffle, attach: random}
reordering: {systems: [pointer, pointer+lm]}
