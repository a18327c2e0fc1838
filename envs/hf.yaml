# Hugging Face checkpoints, probed or as the aligner.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - conllu==6.2.4
      - defusedxml==0.7.1
      - fugashi==1.5.2
      - icu4py==1.2.0
      - indic-nlp-library==0.92
      - ipadic==1.0.0
      - langcodes==3.5.2
      - language-data==1.4.0
      - numba==0.68.1
      - numpy==2.4.6
      - protobuf==7.37.1
      - pydantic==2.14.4
      - regex==2026.12.23
      - sacrebleu==2.6.0
      - sacremoses==0.2.0
      - safetensors==0.8.0
      - sentencepiece==0.2.3
      - sil-thot==3.5.3; sys_platform != 'linux' or platform_machine != 'aarch64'
      - subword-nmt==0.3.8
      - threadpoolctl==3.8.0
      - torch==2.13.0
      - transformers==5.27.1
      - unidic-lite==1.0.8
