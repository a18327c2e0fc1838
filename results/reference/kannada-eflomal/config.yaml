# Extends the Kannada study's config: preordering, with links that do not favour the diagonal.

name: kannada-eflomal
alignment: {model: eflomal, stem: 5}
il: {attach: next}
smt: {systems: [lexicalized, preorder+monotone, preorder+lexicalized]}
models: {pointer: {beam: 4}}
