# Corpora, alignment, metrics and phrase-based translation.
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
      - mecab-python3==1.0.12
      - mtdata==0.5.1
      - numba==0.68.1
      - numpy==2.4.6
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - regex==2026.12.23
      - requests==2.34.2
      - sacrebleu==2.6.0
      - sacremoses==0.2.0
      - sil-thot==3.5.3; sys_platform != 'linux' or platform_machine != 'aarch64'
      - subword-nmt==0.3.8
      - threadpoolctl==3.8.0
      - unidic-lite==1.0.8
      - urllib3==2.8.1
