# Tables, figures and the page.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - babel==2.19.0
      - jinja2==3.1.6
      - langcodes==3.5.2
      - matplotlib==3.11.2
      - numpy==2.4.6
      - pydantic==2.14.4
      - pyyaml==6.0.5
      - regex==2026.12.23
