import wordorder
from runs import TINY, changed, run, scores, would_run
from toys import toy_checkpoint, toy_sentences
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

    run(tmp_path, config | {"outputs": [output, output | {"name": "copy", "file": "a.en"}]})
    assert "Aligning 1 of 3" in next(results.glob("logs/link_translations/*")).read_text()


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
