# Three seeds of the neural systems. scores.tsv has one direction, from Japanese to English.

name: neural
size: small
seeds: [1, 2, 3]

corpora:
  en-ja:
    train:
      - url: https://raw.githubusercontent.com/kosuke1990/pytranslate/d9642070dd919c9845d1291b33349a1a53e3ab07/jpn-eng.zip
        sha256: "cc3891f20f4184abe865c8677c56a59829a2911c0b02092e4265b75f3a75ae1e"
        members: [jpn.txt]
        columns: [1, 2]
    holdout: {dev: 500, test: 1000}

alignment: {model: eflomal, stem: 4}
smt: {systems: [neural, preorder+neural, guided-neural]}
models: {neural: {steps: 800}, pointer: {steps: 800}}
