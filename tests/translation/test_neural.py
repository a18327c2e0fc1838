import random

import pytest

from toys import fit_job, shape, toy_sentences, toy_subwords
from wordorder.nn.beam import generate
from wordorder.nn.folder import read_description
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.weights import load_weights
from wordorder.text.subwords import Subwords, flatten
from wordorder.translation.examples import piece_places, write_translation_examples
from wordorder.translation.training import train_translator
from wordorder.util.files import write_tokens


def test_each_piece_gets_its_place_in_the_predicted_order():
    assert piece_places([[7, 8], [9], [4, 5, 6]], [2, 0, 1]) == [3, 4, 5, 0, 1, 2, 6]


@pytest.mark.parametrize("guided", [False, True])
def test_only_a_guided_model_can_follow_an_order_that_its_source_does_not_tell(tmp_path, guided):
    rng, subwords = random.Random(0), toy_subwords(tmp_path, merges=200)
    sources = [words for words, _ in toy_sentences(2000, seed=1)]
    orders = [rng.sample(range(len(words)), len(words)) for words in sources]
    targets = [[words[i] for i in order] for words, order in zip(sources, orders, strict=True)]
    files = {"source": sources, "target": targets, "order": [map(str, o) for o in orders]}
    for name, lines in files.items():
        write_tokens(tmp_path / name, lines[50:])
    source, target, order = (tmp_path / name for name in files)
    data, config = tmp_path / "examples", shape(layers=1, width=32)
    write_translation_examples(source, target, [subwords] * 2, data, order if guided else None)
    plan = {"steps": 200, "batch_size": 300, "learning_rate": 0.02, "optimizer": "muon"}
    train_translator(
        config, subwords, subwords, fit_job(data, data, tmp_path / "m", **plan), guided
    )

    model = Seq2Seq(config, read_description(tmp_path / "m")["vocabularies"], guided)
    load_weights(model, tmp_path / "m", "cpu")
    pieces = Subwords.load(subwords)
    words = list(map(pieces.encode_words, sources[:50]))
    places = list(map(piece_places, words, orders)) if guided else ()
    outputs = generate(model, list(map(flatten, words)), 2, 1, places)
    right = sum(pieces.decode(ids) == wanted for ids, wanted in zip(outputs, targets, strict=False))
    assert right >= 40 if guided else right <= 15
