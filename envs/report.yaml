# Tables, figures and the page.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - jinja2==3.1.6
      - matplotlib==3.11.2
      - numpy==2.4.6
