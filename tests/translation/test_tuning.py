import pytest
import sacrebleu

from phrase_systems import phrase_engine
from wordorder.config.sections import Search, Tuning
from wordorder.errors import UserError
from wordorder.translation.phrase import tuning
from wordorder.translation.phrase.features import default_weights
from wordorder.translation.phrase.tuning import tune
from wordorder.util.files import read_lines, read_table, read_tokens

QUICK = Search(stack_size=20)


def run(files, folder, seed=1, workers=1, **settings):
    weights, history = folder / "weights", folder / "history"
    options = {"search": QUICK, "tuning": Tuning(**settings), "seed": seed, "workers": workers}
    tune(files.table, files.lm, files.dev, files.reference, weights, history, **options)
    return weights, read_table(history)


def test_tuned_weights_translate_better_and_as_the_history_says(toy, tmp_path):
    weights, history = run(toy, tmp_path, iterations=6)
    translations = phrase_engine(toy.table, toy.lm, weights, QUICK).translate(read_tokens(toy.dev))
    output, wanted = list(map(" ".join, translations)), list(read_lines(toy.reference))
    score = sacrebleu.corpus_bleu(output, [wanted], tokenize="none", force=True)
    assert [row["iteration"] for row in history] == ["1", "2", "3", "4", "5", "6"]
    assert score.score == pytest.approx(max(float(row["dev_bleu"]) for row in history), abs=0.01)
    assert score.score > float(history[0]["dev_bleu"]) + 2
    assert score.ratio == pytest.approx(1, abs=0.05)


def test_weights_depend_on_the_seed_but_not_on_the_workers(toy, tmp_path):
    one, again, other = (
        run(toy, tmp_path, iterations=2, nbest=20, seed=seed, workers=workers)[0].read_text()
        for seed, workers in [(1, 1), (1, 2), (2, 1)]
    )
    assert one == again != other


def test_tuning_beats_the_default_weights_on_real_text(reference, tmp_path):
    scores = [float(row["dev_bleu"]) for row in run(reference, tmp_path, iterations=4)[1]]
    assert max(scores) > scores[0] + {"kn-en": 1, "en-kn": 0}[reference.direction]


def test_after_a_setback_tuning_goes_on_from_the_best_weights_with_care(toy, tmp_path, monkeypatch):
    asked = []

    def stray(pool, start, random, trust):
        asked.append((start.tolist(), trust))
        return -start

    monkeypatch.setattr(tuning, "optimise", stray)
    run(toy, tmp_path, iterations=3, nbest=2)
    assert asked == [(default_weights().tolist(), 1), (default_weights().tolist(), 0.5)]


def test_a_copied_word_counts_as_a_match(train, tmp_path):
    # "x" is a target word too, which must not hide that it was copied.
    dev = [(["a", "Ann", "x", "Bob"], ["y", "Ann", "x", "Bob"])]
    files = train([(["a"], ["y"], [(0, 0)]), (["b"], ["x"], [(0, 0)])], dev)
    assert run(files, tmp_path, iterations=1)[1][0]["dev_bleu"] == "100.00"


def test_a_model_of_the_wrong_language_gets_a_warning(toy, train, tmp_path, caplog):
    files = train([(["a"], ["x"], [(0, 0)])], [(["a"], ["x"])])
    run(files, tmp_path, iterations=1)
    assert "the right language" not in caplog.text
    files.lm = toy.lm
    run(files, tmp_path, iterations=1)
    assert "the right language" in caplog.text


def test_lines_that_teach_nothing_are_left_out(train, tmp_path, caplog):
    pairs = [(["a"], ["x"], [(0, 0)])]
    files = train(pairs, [*pairs, ([], ["x"]), (["a"], []), (["a"] * 201, ["x"])])
    assert len(run(files, tmp_path)[1]) == 2
    assert "without 3 lines" in caplog.text
    with pytest.raises(UserError, match="no pair to tune on"):
        run(train(pairs, [([], ["x"])]), tmp_path)
