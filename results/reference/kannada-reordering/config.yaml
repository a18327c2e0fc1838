# After ../kannada/config.yaml: its reorderers, with the default IL.

name: kannada-reordering
il: {attach: end, ties: spelling}
