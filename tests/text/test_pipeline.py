from pathlib import Path

import pytest

from wordorder.errors import UserError
from wordorder.text.bpe import decode
from wordorder.text.pipeline import Pipeline, save_pipeline
from wordorder.util.files import write_lines


@pytest.fixture
def moved(tmp_path):
    """Save a pipeline, move its folder, and delete the files that it was made from."""

    def save(tokenizer):
        truecaser, codes, model = sources = [tmp_path / name for name in ("true", "codes", "model")]
        write_lines(truecaser, ["the (3/3)"])
        write_lines(codes, ["#version: 0.2", "t h", "th e</w>"])
        write_lines(model, ["weights"])
        settings = {"language": "en", "tokenizer": tokenizer, "kytea_model": str(model)}
        save_pipeline(tmp_path / "first", settings, truecaser, codes)
        for source in sources:
            source.unlink()
        return (tmp_path / "first").rename(tmp_path / "another place")

    return save


def test_raw_text_to_pieces(moved):
    pipeline = Pipeline.load(moved("moses"))
    assert pipeline.language == "en"
    words = pipeline.words("\ufeffThe\u00a0cafe\u0301\rshut.")
    assert words == ["the", "café", "shut", "."]
    assert pipeline.bpe.encode(words[:2]) == ["the", "c@@", "a@@", "f@@", "é"]
    assert pipeline.words(" ") == []


def test_tokens_that_other_tools_reserve_come_back_unchanged(moved):
    pipeline = Pipeline.load(moved("none"))
    line = "left ||| right [x] <unk> </s> see @@ here a@@b c@@"
    assert decode(pipeline.bpe.encode(pipeline.words(line))) == line.split()


def test_a_kytea_model_travels_along_and_is_not_needed_for_bpe(moved):
    pipeline = Pipeline.load(moved("kytea"))
    assert Path(pipeline.kytea_model).read_text() == "weights\n"
    assert pipeline.bpe.encode(["the"]) == ["the"]


def test_an_incomplete_folder(moved):
    folder = moved("none")
    (folder / "bpe.codes").unlink()
    with pytest.raises(UserError, match=r"has no bpe\.codes"):
        Pipeline.load(folder)
