# After ../kannada/config.yaml: its reorderers, with three seeds.

seeds: [1, 2, 3]
