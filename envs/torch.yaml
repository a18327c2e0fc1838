# Training and running the networks.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - icu4py==1.2.0
      - indic-nlp-library==0.92
      - langcodes==3.5.2
      - numba==0.68.1
      - numpy==2.4.6
      - pydantic==2.14.4
      - regex==2026.12.23
      - sacrebleu==2.6.0
      - sacremoses==0.2.0
      - safetensors==0.8.0
      - subword-nmt==0.3.8
      - torch==2.13.0
