# After ../kannada/config.yaml: its reorderers, with the paper's IL and three seeds.

name: paper-il
seeds: [1, 2, 3]
