from pathlib import Path

import pytest

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.text.bpe import decode
from wordorder.text.pipeline import Pipeline, save_pipeline
from wordorder.util.files import write_json, write_lines


@pytest.fixture
def moved(tmp_path):
    """Save a pipeline, move its folder, and delete the files that it was made from."""

    def save(tokenizer, repair=True, bpe=True):
        truecaser, codes, model = sources = [tmp_path / name for name in ("true", "codes", "model")]
        write_lines(truecaser, ["the (3/3)"])
        write_lines(codes, ["#version: 0.2", "t h", "th e</w>"])
        write_lines(model, ["weights"])
        language = Language(tokenizer, None, str(model), code="en", repair=repair)
        save_pipeline(tmp_path / "first", language, truecaser, codes if bpe else None)
        for source in sources:
            source.unlink()
        return (tmp_path / "first").rename(tmp_path / "another place")

    return save


def test_raw_text_to_pieces(moved):
    pipeline = Pipeline.load(moved("moses"))
    assert pipeline.language == Language("moses", True, code="en", repair=True)
    words = pipeline.words("\ufeffThe\u00a0cafe\u0301\rshut.")
    assert words == ["the", "café", "shut", "."]
    assert pipeline.bpe.encode(words[:2]) == ["the", "c@@", "a@@", "f@@", "é"]
    assert pipeline.sentence(words) == "The café shut."
    assert pipeline.words(" ") == []


def test_the_switch_is_recorded_and_an_old_folder_has_it_off(moved):
    folder = moved("moses", repair=False)
    saved = Pipeline.load(folder)
    write_json(folder / "pipeline.json", {"language": "en", "tokenizer": "moses"})
    old = Pipeline.load(folder)
    assert saved.language == Language("moses", True, code="en", repair=False)
    assert old.language == Language("moses", True, code="en", repair=False, revision=1)
    assert old.words("The cat isn’t") == ["the", "cat", "isn", "’", "t"]


def test_a_pipeline_of_whole_words(moved):
    assert Pipeline.load(moved("none", bpe=False)).words("The cat") == ["the", "cat"]


def test_tokens_that_other_tools_reserve_come_back_unchanged(moved):
    pipeline = Pipeline.load(moved("none"))
    line = "left ||| right [x] <unk> </s> see @@ here a@@b c@@"
    assert decode(pipeline.bpe.encode(pipeline.words(line))) == line.split()


def test_a_kytea_model_travels_along_and_is_not_needed_for_bpe(moved):
    pipeline = Pipeline.load(moved("kytea"))
    assert Path(pipeline.language.kytea_model).read_text() == "weights\n"
    assert pipeline.bpe.encode(["the"]) == ["the"]


def test_an_incomplete_folder(moved):
    folder = moved("none")
    (folder / "bpe.codes").unlink()
    with pytest.raises(UserError, match=r"has no bpe\.codes"):
        Pipeline.load(folder)
