import wordorder
from runs import TINY, changed, run, scores, would_run
from toys import toy_checkpoint, toy_sentences, treebank, verb_last
from wordorder.util.files import read_table, write_lines, write_tokens


def test_outputs_alone_are_a_study_with_the_commands_figures(tmp_path):
    pairs = list(toy_sentences(30, seed=1))
    write_tokens(tmp_path / "a.en", (words for words, _ in pairs))
    write_tokens(tmp_path / "a.de", ([words[i] for i in order] for words, order in pairs))
    write_lines(tmp_path / "llm.de", [*(" ".join(words) for words, _ in pairs[:-1]), ""])
    checkpoint = str(toy_checkpoint(tmp_path / "checkpoint"))
    output = {"name": "llm", "testset": "en-de/news", "language": "de", "file": "llm.de"}
    config = {
        "name": "mine",
        "corpora": {"en-de": {"tests": {"news": [{"files": ["a.en", "a.de"]}]}}},
        "analysis": {"alignment": {"model": "pretrained", "checkpoint": checkpoint, "bf16": True}},
        "outputs": [output],
    }
    assert "llm is blank on 1 of 30 lines" in run(tmp_path, config)
    files = [tmp_path / name for name in ("a.en", "llm.de", "a.de")]
    rows = wordorder.analyse(
        *files[:2], reference=files[2], languages=["en", "de"], checkpoint=checkpoint
    )
    expected = {(r["system"] == "reference", r["metric"]): r["value"] for r in rows}
    found = scores(tmp_path, "mine")
    assert {(r["system"] == "reference", r["metric"]): float(r["value"]) for r in found} == expected
    assert {(r["study"], r["testset"]) for r in found} == {("analysis", "en-de/news")}
    results = tmp_path / "results" / "mine"
    assert 'href="analysis/en-de/de/news/report.html"' in (results / "report.html").read_text()
    assert "llm is blank on 1 of 30" in (results / "tables/analysis.tex").read_text()
    assert (results / "analysis/en-de/de/news/report.html").exists()

    write_tokens(tmp_path / "new.de", (words[::-1] for words, _ in pairs))
    run(tmp_path, config | {"outputs": [output, output | {"name": "new", "file": "new.de"}]})
    assert "Aligning 1 of 3" in next(results.glob("logs/link_translations/*")).read_text()


def test_a_test_set_may_name_its_trees(tmp_path):
    write_lines(tmp_path / "a.conllu", treebank(30))
    write_lines(tmp_path / "a.en", (f"The owner{n} sees the fox" for n in range(30)))
    write_lines(tmp_path / "a.de", verb_last(30, 0)[0])
    reverse = "([(i, 4 - i) for i in range(5)] for _ in pairs)"
    write_lines(tmp_path / "mine.py", [f"def align(pairs, settings, workers): return {reverse}"])
    corpus = {
        "tests": {"news": [{"files": ["a.en", "a.de"]}]},
        "trees": {"news": {"en": "a.conllu"}},
    }
    config = {"name": "a", "corpora": {"en-de": corpus}, "analysis": {}}
    run(tmp_path, config | {"alignment": {"model": "./mine.py"}})
    assert ("swap-obj", "100.0") in {(r["metric"], r["value"]) for r in scores(tmp_path, "a")}
    assert "obj (object and verb)" in (tmp_path / "results/a/report.html").read_text()


def test_it_covers_a_studys_own_translators_and_trains_none_again(tmp_path):
    config = {key: value for key, value in TINY.items() if key != "reordering"}
    config = changed(config, smt={"systems": ["neural"]}, probing={"conditions": ["nmt"]})
    config = changed(
        config, models={"neural": TINY["models"]["translation"]}, analysis={}, seeds=[1, 2]
    )
    run(tmp_path, config, "analysis")
    tests = read_table(tmp_path / "results/tiny/tables/analysis-tests.tsv")
    systems = {("kn", "neural"), ("kn", "san"), ("en", "neural")}
    assert {(r["target"], r["system"], r["seed"], r["baseline"]) for r in tests} == {
        (*each, seed, "reference") for each in systems for seed in "12"
    }
    rules = would_run(tmp_path, changed(config, analysis={"alignment": {"stem": 4}}), "analysis")
    assert rules.keys() == {"link_translations", "analyse", "summarise_analysis", "analysis"}
