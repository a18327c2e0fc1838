# Probing Hugging Face checkpoints.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - langcodes==3.5.2
      - numpy==2.4.6
      - regex==2026.12.23
      - safetensors==0.8.0
      - subword-nmt==0.3.8
      - torch==2.13.0
      - transformers==5.27.1
