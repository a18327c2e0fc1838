"""Model folders that c2c9fac made, with the outputs that it got from them, in released/."""

import pytest

import wordorder
from runs import RELEASED
from wordorder.config.models import Decoding
from wordorder.errors import UserError
from wordorder.util.files import read_lines


def lines(name):
    return list(read_lines(RELEASED / name))


def load(name):
    return wordorder.load(RELEASED / "models" / name / "seed1", "cpu")


@pytest.mark.parametrize("system", ["pointer", "transformer", "transformer-constrained"])
def test_a_reorderer_gives_the_same_output(system):
    place = f"reordering/en-kn/en/{system}"
    outputs = load(place).reorder(lines("il/en-kn/test.en"), constrained=system != "transformer")
    assert outputs == lines(f"predictions/{place}/seed1/test.txt")


def test_a_translator_gives_the_same_output_with_the_same_beam():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "wordorder.translation.neural._FORMAT_1_SEARCH", Decoding(beam=2, length_penalty=0.6)
        )
        model = load("probing/en-kn/kn/disan")
    outputs = model.translate(lines("corpus/en-kn/test.en"), tokenized=True, detokenize=False)
    assert (model.reads, model.writes) == ("en", "kn")
    assert outputs == lines("predictions/probing/en-kn/kn/disan/seed1/test.txt")


def test_a_detector_gives_the_same_output():
    moves = load("probing/en-kn/en/disan/wrd").detect(lines("wrd/test.x"), tokenized=True)
    assert list(map(str, moves)) == lines("predictions/probing/en-kn/en/disan/wrd/seed1/test.y")


def test_a_phrase_based_system_that_only_served_its_study_is_no_model_folder():
    with pytest.raises(UserError, match=r"has no model\.json"):
        load("smt/en-kn/en/monotone")


def test_a_folder_of_an_unknown_kind_is_not_taken_for_a_reorderer(tmp_path):
    (tmp_path / "model.json").write_text('{"format": 2, "kind": "parser"}')
    with pytest.raises(UserError, match="unknown kind 'parser'"):
        wordorder.load(tmp_path)
