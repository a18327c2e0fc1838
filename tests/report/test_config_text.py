import dataclasses

import pytest
import yaml

from wordorder.config.load import load_study
from wordorder.report.page import config_text
from wordorder.util.files import write_lines

CONFIG = """
name: "1e3: ಮನೆ"
corpora:
  en-no:
    folder: data
    train: [files: [train.en, train.no]]
    tests: {news: [file: news.tsv]}
reordering: {}
smt: {phrases: {max_translations: null}}
probing: {}
models: {pointer: {learning_rate: 1e-5}}
outputs: [{name: my-llm, study: smt, testset: en-no/news, language: en, file: llm.en}]
"""


def loaded(text):
    return dataclasses.replace(load_study(yaml.safe_load(text), pytest.fail), resources=None)


@pytest.mark.parametrize("size", ["demo", "base"])
def test_the_pasted_config_gives_the_same_study_and_no_warning(size, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "data/train.en", "data/train.no", "data/news.tsv", "llm.en":
        write_lines(name, ["text"])
    study = loaded(f"{CONFIG}size: {size}")
    # Its paths already start at the folder.
    corpus = dataclasses.replace(study.corpora["en-no"], folder=None)
    assert loaded(config_text(study)) == dataclasses.replace(study, corpora={"en-no": corpus})
