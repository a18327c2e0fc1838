import wordorder
from runs import run, scores, would_run
from toys import toy_checkpoint
from wordorder.align.links import format_links
from wordorder.util.files import read_lines, write_lines

# It learns nothing, so the job's time goes on no compiling.
DIAGONAL = """\
def align(pairs, settings, workers):
    pairs = list(pairs)
    assert len(pairs) > 50 and pairs[-1][0] == ["the", "10␣000", "owls"]
    return ([(i, i) for i in range(min(map(len, pair)))] for pair in pairs)
"""


def test_the_alignment_study_needs_none_of_the_links_that_models_train_on(tmp_path):
    (tmp_path / "diagonal.py").write_text(DIAGONAL, encoding="utf-8")
    write_lines(tmp_path / "gold.en", ["The 10\u00a0000 owls"])
    write_lines(tmp_path / "gold.kn", ["ಅ ಆ ಇ"])
    write_lines(tmp_path / "gold.links", ["1-3 2-2 3-1 1p1"])
    gold = {"files": ["gold.en", "gold.kn"], "links": "gold.links", "one_based": True}
    corpus = {"train": [{"generate": 100}], "holdout": {"dev": 5, "test": 5}, "gold": gold}
    config = {"name": "a", "corpora": {"en-kn": corpus}, "reordering": {}}
    output = run(tmp_path, config | {"alignment": {"model": "./diagonal.py"}}, "alignment")
    assert "diagonal has an alignment error rate of 50.0%" in " ".join(output.split())
    rows = scores(tmp_path, "a")
    assert {(row["study"], row["testset"]) for row in rows} == {("alignment", "en-kn/gold")}
    assert [(r["system"], r["metric"], float(r["low"])) for r in rows if r["target"] == "kn"] == [
        ("diagonal", "aer", 50),
        ("diagonal", "precision", 66.67),
        ("diagonal", "recall", 33.33),
        ("diagonal", "ribes", 1),
        ("human", "ribes", 0),
    ]
    assert [path.name for path in (tmp_path / "results/a/align/en-kn").iterdir()] == ["gold"]


def test_a_trained_aligner_links_a_study_in_shards_as_it_does_in_python(tmp_path):
    write_lines(tmp_path / "gold.txt", ["the owl sees a fox"] * 20)
    write_lines(tmp_path / "gold.links", ["0-0 1-1 2-2 3-3 4-4"] * 20)
    files = [tmp_path / name for name in ("gold.txt", "gold.txt", "gold.links", "mine")]
    wordorder.train_aligner(*files, checkpoint=toy_checkpoint(tmp_path / "checkpoint"))
    write_lines(
        tmp_path / "a.txt", (f"owl {'fox ' * (n % 30)}{'abc'[n % 3] * n}" for n in range(90))
    )
    corpus = {"train": [{"files": ["a.txt"] * 2}], "holdout": {"dev": 5, "test": 5}}
    alignment = {"model": "./mine", "shards": 2, "add_agreed": False}
    config = {"name": "a", "corpora": {"en-de": corpus}, "reordering": {}, "alignment": alignment}
    target = "results/a/align/en-de/train.links"
    assert would_run(tmp_path, config, target)["align_shard"] == 2
    run(tmp_path, config, target)
    texts = (read_lines(tmp_path / f"results/a/corpus/en-de/train.{code}") for code in ("en", "de"))
    expected = wordorder.align_lines(*texts, tmp_path / "mine")
    assert list(read_lines(tmp_path / target)) == list(map(format_links, expected))
