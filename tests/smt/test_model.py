import pytest

from wordorder.errors import UserError
from wordorder.smt.features import default_weights
from wordorder.smt.kneser_ney import estimate
from wordorder.smt.model import load_model, read_model
from wordorder.smt.stack_decoder import Decoder
from wordorder.util.files import read_lines, read_tokens, write_lines


def test_a_model_for_fewer_sentences_is_smaller_and_scores_them_alike(toy):
    sentences = list(read_tokens(toy.dev))[:5]
    large, small = (
        load_model(toy.model),
        read_model(toy.phrases, toy.reordering, toy.arpa, sentences),
    )
    assert len(small.lm.ngrams) < len(large.lm.ngrams) / 2
    assert len(small.targets) < len(large.targets) / 2
    decoders = [Decoder(model, default_weights()) for model in (large, small)]
    for sentence in sentences:
        one, other = (decoder.nbest(sentence, 1)[0] for decoder in decoders)
        assert one.words == other.words
        assert one.score == pytest.approx(other.score)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "a ||| y ||| 1 1 1 1",
        "a ||| x ||| 1 1 1",
        "a ||| x ||| 1 1 1 -1",
        "a ||| x ||| 1 1 1 nan",
    ],
)
def test_tables_that_do_not_fit_are_refused(toy, tmp_path, line):
    write_lines(tmp_path / "phrases", [line])
    write_lines(tmp_path / "reordering", ["a ||| x ||| 1 1 1 1 1 1"])
    with pytest.raises(UserError, match="line 1: expected"):
        read_model(tmp_path / "phrases", tmp_path / "reordering", toy.arpa, [["a"]])


def test_a_model_of_the_wrong_language_gets_a_warning(toy, tmp_path, caplog):
    estimate([toy.source], tmp_path / "lm")
    read_model(toy.phrases, toy.reordering, tmp_path / "lm", read_tokens(toy.dev))
    assert "the right language" in caplog.text


def test_other_files_are_not_taken_for_a_model(toy, tmp_path):
    (tmp_path / "cut").write_bytes(toy.model.read_bytes()[:1000])
    write_lines(tmp_path / "table", read_lines(toy.phrases))
    for name in ("cut", "table"):
        with pytest.raises(UserError, match="not a packed model"):
            load_model(tmp_path / name)
