"""From a study's outputs to its tables, and on to `compare` between results folders."""

import csv
import random
import shutil
import time
from statistics import mean, stdev

import numpy as np
import pytest

from wordorder.api.compare import compare
from wordorder.cli.comparison_table import as_latex, as_tsv, in_full, over_seeds, overview
from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.metrics.evaluation import score_outputs
from wordorder.metrics.labels import SCORES, Evaluation, Hypotheses
from wordorder.metrics.runs import list_runs, load_statistics, write_signatures, write_summaries
from wordorder.text.pipeline import save_pipeline
from wordorder.util.files import read_lines, read_table, write_lines, write_table

RAW = ["The owl, too, sat on Anna's roof.", '"The cat left," said the owl.', "Anna saw R&D fail."]
TOKENISED = [
    "the owl , too , sat on Anna 's roof .",
    '" the cat left , " said the owl .',
    "Anna saw R & D fail .",
]
PERFECT = {"bleu": 100, "chrf": 100, "ter": 0, "ribes": 1, "exact": 100, "sacrebleu": 100}


def shuffled(seed):
    rng = random.Random(seed)
    return [" ".join(rng.sample(words, len(words))) for words in map(str.split, TOKENISED)]


class Study:
    """A results folder, to which outputs are added before they are scored."""

    def __init__(self, folder, corpus="de-en", tokenised=TOKENISED, raw=RAW):
        self.folder, self.corpus, self.outputs = folder, corpus, []
        self.store = folder / "statistics" / "smt" / corpus / "en"
        self.references = self.file(f"corpus/{corpus}/test.en", tokenised), self.file("raw", raw)

    def file(self, name, lines):
        write_lines(self.folder / name, lines)
        return str(self.folder / name)

    def label(self, system, seed=None, condition=None, split="test"):
        label = {"study": "smt", "corpus": self.corpus, "source": "de", "target": "en"}
        label |= {"system": system, "condition": condition}
        return label | {"testset": f"{self.corpus}/{split}", "seed": seed}

    def add(self, system, seed=None, tokenised=None, raw=None, outside=False, **label):
        name = f"output{len(self.outputs)}"
        files = [
            lines and self.file(f"{name}.{n}", lines) for n, lines in enumerate([tokenised, raw])
        ]
        self.outputs.append(Hypotheses(self.label(system, seed, **label), *files, outside=outside))
        return self

    def score(self, *more, **settings):
        more = [self.file(f"more{n}", lines) for n, lines in enumerate(more)]
        evaluation = Evaluation(f"{self.corpus}/test", *self.references, more, self.outputs)
        truecaser = self.file("truecaser", ["the (9/10) The (1)", "Anna (5/5)"])
        save_pipeline(self.folder / "text", Language(code="en", repair=True), truecaser, None)
        score_outputs([evaluation], self.folder / "text", self.store, 1)
        tables = {name: self.folder / f"{name}.tsv" for name in ("scores", "lengths", "tests")}
        settings = {"column": "system", "baselines": ["base"], "omit": []} | settings
        write_summaries([self.store], **tables, resamples=50, **settings)
        return self

    def table(self, name, *columns, metric="bleu"):
        rows = read_table(self.folder / f"{name}.tsv")
        return [tuple(row[key] for key in columns) for row in rows if row["metric"] == metric]


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "a")


def test_the_reference_scores_100_in_whichever_form_it_comes(study, caplog):
    cased = [line.replace("the", "The", 1).replace("&", "&amp;") for line in TOKENISED]
    study.add("own", 1, TOKENISED, RAW).add("il", None, TOKENISED)
    study.add("raw", raw=[*RAW, "", ""], outside=True).add("cased", tokenised=cased, outside=True)
    study.score()
    for metric, best in PERFECT.items():
        assert [float(v) for (v,) in study.table("scores", "value", metric=metric)] == [best] * 4
    assert not caplog.text


def test_a_further_reference_counts_in_every_metric_and_signature(study):
    other = ["The owl sat there as well.", "The owl said that it left.", "R&D failed, Anna saw."]
    study.add("llm", raw=other, outside=True).score(other)
    for metric, best in PERFECT.items():
        assert float(study.table("scores", "value", metric=metric)[0][0]) == best
    write_signatures([study.store], study.folder / "signatures.tsv")
    rows = read_table(study.folder / "signatures.tsv")
    assert [row["metric"] for row in rows] == ["bleu", "chrf", "ter", "ribes", "sacrebleu"]
    assert {(r["testset"], r["language"], r["signature"][:8]) for r in rows} == {
        ("de-en/test", "en", "nrefs:2|")
    }


def test_a_users_file_of_another_length_is_refused_and_nothing_is_written(study):
    with pytest.raises(UserError, match=r"2 sentences in .*more0 but 3 in .* de-en/test"):
        study.add("own", 1, TOKENISED, RAW).score(RAW[:2])
    with pytest.raises(UserError, match=r"4 sentences in .*output1.1"):
        study.add("llm", raw=[*RAW, "More."], outside=True).score()
    assert not list(study.store.parent.iterdir())


@pytest.mark.parametrize(
    ("output", "warning"),
    [
        ({"raw": TOKENISED}, "set `tokenized: true`"),
        ({"tokenised": RAW}, "take `tokenized: true` out"),
        ({"raw": ["Сова сидела на крыше."] * 3}, "Cyrillic"),
    ],
)
def test_an_outside_file_that_is_not_as_declared_gets_a_warning(study, caplog, output, warning):
    study.add("llm", **output, outside=True).score()
    assert warning in caplog.text
    assert "output0" in caplog.text


def test_an_empty_test_set_is_refused(tmp_path):
    with pytest.raises(UserError, match="de-en/test is empty"):
        Study(tmp_path, tokenised=[], raw=[]).add("own", 1, TOKENISED).score()


def test_a_study_scores_a_line_of_any_length(tmp_path):
    lines = [" ".join(map(str, range(21_000)))]
    study = Study(tmp_path, tokenised=lines, raw=lines).add("own", 1, lines, lines).score()
    assert study.table("scores", "value", metric="ribes") == [("1.0",)]


def test_an_outside_system_meets_each_seed_of_a_baseline_and_is_none_itself(study):
    study.add("llm", raw=RAW, outside=True)
    for system, seed in ("base", 1), ("base", 2), ("ours", 2):
        study.add(system, seed, shuffled(seed))
    study.score(baselines=["llm", "base"])
    expected = [("ours", "2", "base"), ("llm", "1", "base"), ("llm", "2", "base")]
    for metric in "bleu", "sacrebleu":
        assert study.table("tests", "system", "seed", "baseline", metric=metric) == expected
    assert study.table("scores", "system", "seed")[0] == ("llm", "")


def test_conditions_are_chosen_and_renamed(study):
    for condition, split in ("nmt", "dev"), ("nmt", "test"), ("moved", "dev"):
        study.add("rnn", 1, TOKENISED, RAW, condition=condition, split=split)
    study.score(conditions={"nmt": "nmt"})
    assert study.table("scores", "testset") == [("de-en/dev",), ("de-en/test",)]
    names = {"nmt": "clean", "moved": "moved"}
    study.score(conditions=names, column="condition", baselines=["clean"])
    rows = study.table("scores", "condition", "testset")
    assert rows == [("clean", "de-en/dev"), ("moved", "de-en/dev")]
    assert study.table("tests", "condition", "baseline") == [("moved", "clean")]


def test_equal_outputs_give_equal_bytes(study, monkeypatch):
    def contents():
        return {path.name: path.read_bytes() for path in study.score().store.iterdir()}

    study.add("own", 1, TOKENISED, RAW)
    first = contents()
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert contents() == first


def paired(rows, metric="bleu"):
    rows = [row for row in rows if row["metric"] == metric and row["baseline"]]
    return [(row["system"], row["seed"], row["baseline"].split(": ")[1]) for row in rows]


def test_studies_are_compared_system_by_system_whatever_their_corpus_is_called(study, tmp_path):
    study.add("base", 1, shuffled(1)).add("base", 2, shuffled(2)).score()
    other = Study(tmp_path / "b", "mine").add("base", 2, TOKENISED).add("base", 3, TOKENISED)
    other.add("new", 1, TOKENISED).score()
    rows = compare(study.folder, other.folder, resamples=50)
    assert paired(rows) == paired(rows, "sacrebleu")
    seeds = (2, 2), (3, 1), (3, 2)
    assert paired(rows) == [("base", ours, f"de-en/base/seed{theirs}") for ours, theirs in seeds]
    bleu = [row for row in rows if row["metric"] == "bleu"]
    assert [(str(row["value"]),) for row in bleu[:2]] == study.table("scores", "value")
    assert bleu[2]["delta"] == pytest.approx(100 - bleu[1]["value"])
    assert bleu[-1]["system"] == "new"
    assert "smt, de to en, on mine/test: 3 sentences" in "".join(in_full(over_seeds(rows)))


def test_seeds_are_averaged_and_every_layout_keeps_a_name_as_text(study, tmp_path):
    name = "=a|b_& *c*"
    study.add(name, 1, shuffled(1)).add(name, 2, shuffled(2)).add("other", 1, TOKENISED).score()
    better = Study(tmp_path / "b").add(name, 1, TOKENISED).add(name, 2, TOKENISED).score()
    rows = compare(study.folder, better.folder, metrics=["bleu"], systems=[name], resamples=200)
    first, second = means = over_seeds(rows)
    values = [row["value"] for row in rows[:2]]
    assert (first["value"], first["sd"]) == pytest.approx((mean(values), stdev(values)), abs=1e-3)
    assert second["delta"] == pytest.approx(100 - first["value"], abs=0.01)
    assert overview(means)[1].endswith(f"{first['value']:.1f}±{first['sd']:.1f} | 100.0±0.0")
    assert overview([first, second | {"significant": True}])[1].endswith("100.0±0.0*")
    assert r"=a\|b_\& \*c\*" in "".join(in_full(means, markdown=True))
    assert r"=a\textbar{}b\_\& {*}c{*}" in "".join(as_latex(means))
    assert [row["system"] for row in csv.DictReader(as_tsv(means), delimiter="\t")] == [
        f"'{name}"
    ] * 2
    many = [row | {"system": f"s{number}"} for number in range(60) for row in means]
    assert len(screen := overview(many)) == 40
    assert "24 more lines" in screen[-3]
    with pytest.raises(UserError, match=r"No metric 'blue'.*bleu"):
        compare(study.folder, better.folder, metrics=["blue"], resamples=5)


def test_any_system_can_be_the_baseline(study):
    study.add("ours", 1, shuffled(1)).add("llm", raw=RAW, outside=True).score()
    assert paired(compare(study.folder, baseline="llm")) == [("ours", 1, "de-en/llm")]
    with pytest.raises(UserError, match="Did you mean 'llm'"):
        compare(study.folder, baseline="lllm")


def test_a_baseline_leaves_out_the_test_sets_that_it_lacks(study):
    study.add("base", 1, shuffled(1)).add("ours", 1, TOKENISED).score()
    other = Study(study.folder, "mine", TOKENISED[::-1], RAW[::-1]).add("third", 1, TOKENISED)
    rows = read_table(study.folder / "scores.tsv")
    rows += read_table(other.score().folder / "scores.tsv")
    write_table(study.folder / "scores.tsv", SCORES, rows)
    assert {row["system"] for row in compare(study.folder, baseline="base")} == {"base", "ours"}


def test_only_metrics_that_read_equal_references_are_compared(study, tmp_path):
    study.add("base", 1, shuffled(1)).score()
    cased = Study(tmp_path / "b", tokenised=[line.upper() for line in TOKENISED])
    rows = compare(study.folder, cased.add("base", 1, TOKENISED).score().folder)
    assert [row["metric"] for row in rows] == ["sacrebleu"] * 2
    more = Study(tmp_path / "c").add("base", 1, TOKENISED).score(RAW[::-1])
    with pytest.raises(UserError, match="share no test set"):
        compare(study.folder, more.folder)


def test_a_folder_of_version_0_1_is_compared_as_far_as_its_scores_go(study, tmp_path, caplog):
    study.add("base", 1, shuffled(1)).add("il", None, shuffled(2)).add("gone", 1, TOKENISED).score()
    old = shutil.copytree(study.folder, tmp_path / "old", ignore=lambda *_: ["statistics"])
    runs = zip(list_runs([study.store]), ["base/seed1", "il", "gone/seed1"], strict=True)
    for (_, path), name in runs:
        (folder := old / "statistics/smt/de-en/en" / name).mkdir(parents=True)
        np.savez(folder / "test.npz", **load_statistics(path))
    rows = [row for row in read_table(old / "scores.tsv") if row["system"] != "gone"]
    write_table(old / "scores.tsv", SCORES, rows)
    rows = compare(study.folder, old)
    assert paired(rows) == [("base", 1, "de-en/base/seed1"), ("il", None, "de-en/il")]
    assert {row["metric"] for row in rows} == {"bleu", "chrf", "ter", "ribes"}
    assert not caplog.text
    shutil.rmtree(old / "statistics/smt/de-en/en/il")
    assert len(paired(compare(study.folder, old))) == 1
    assert "1 runs in" in caplog.text


def test_wrd_is_compared_on_equal_instances(tmp_path):
    label = {"study": "probing", "corpus": "en-de", "source": "en", "target": "en", "seed": 1}
    label |= {"system": "rnn", "condition": "wrd", "testset": "en-de/test", "metric": "both"}
    for name, second in ("a", "1 3"), ("b", "1 0"):
        write_table(tmp_path / name / "scores.tsv", SCORES, [label])
        write_lines(tmp_path / name / "wrd/test.x", ["b a c d", "f e g h"])
        write_lines(tmp_path / name / "wrd/test.y", ["1 0", "1 0"])
        predictions = tmp_path / name / "predictions/probing/en-de/en/rnn/wrd/seed1/test.y"
        write_lines(predictions, ["1 0", second])
    rows = compare(tmp_path / "a", tmp_path / "b")
    assert [(row["value"], row["delta"]) for row in rows] == [(50, None)] * 2 + [(100, 50)] * 2
    assert next(in_full(over_seeds(rows))) == "WRD in en, on en-de/test: 2 instances"
    write_lines(tmp_path / "b/wrd/test.x", sorted(read_lines(tmp_path / "a/wrd/test.x"))[::-1])
    with pytest.raises(UserError, match="share no test set"):
        compare(tmp_path / "a", tmp_path / "b")
