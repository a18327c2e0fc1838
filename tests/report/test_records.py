from hypothesis import given
from hypothesis import strategies as st

from wordorder.report.records import describe_counts, describe_inputs, describe_models
from wordorder.report.results import read_sheet, write_sheet
from wordorder.util.files import read_table, write_json, write_lines, write_table


def test_a_files_name_never_becomes_a_formula(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["=a.en", "+a", "-a", "@a", " =a", "-1+2", "a=b", "a{1}.en"]
    for name in names:
        write_lines(name, ["text"])
    describe_inputs(names, "inputs.tsv")
    written = read_table("inputs.tsv")
    assert [row["file"] for row in written] == [f"'{name}" for name in names[:6]] + names[6:]
    assert {row["bytes"] for row in written} == {"5"}


def test_numbers_stay_numbers(tmp_path):
    values = ["-0.5", "+12", "-1e-05", -3, -2.5]
    write_sheet(tmp_path / "t", ["a"], [{"a": value} for value in values])
    assert [row["a"] for row in read_table(tmp_path / "t")] == list(map(str, values))


@given(st.lists(st.text("'=+-@ \t\"a1.", max_size=5), max_size=8))
def test_a_sheet_reads_back_as_it_was_given(tmp_path_factory, texts):
    path, rows = tmp_path_factory.getbasetemp() / "sheet", [{"a": t, "b": "x"} for t in texts]
    write_sheet(path, ["a", "b"], rows)
    assert read_sheet(path) == rows


def test_a_named_test_set_has_its_overlap_and_no_reason_is_lost(tmp_path):
    write_json(tmp_path / "a", {"read": 9, "kept": 7, "dropped": {"garbled": 2}})
    write_json(tmp_path / "b", {"read": 5, "kept": 5, "dropped": {}, "in_training": 3})
    texts = {"a": "corpus", "b": "test news"}
    labels = {tmp_path / file: {"corpus": "en-de", "text": text} for file, text in texts.items()}
    describe_counts(labels, {}, tmp_path / "out", tmp_path / "il")
    rows = read_table(tmp_path / "out")
    assert [(row["garbled"], row["in_training"]) for row in rows] == [("2", ""), ("", "3")]


def test_a_model_keeps_its_label_whatever_its_folder_says(tmp_path):
    facts = {"kind": "conv", "source": "xx", "parameters": 9, "best_step": 2, "last_step": 2}
    write_json(tmp_path / "model.json", facts)
    history = [{"step": step, "tokens": 50 * step, "seconds": step} for step in (1, 2)]
    write_table(tmp_path / "training.tsv", list(history[0]), history)
    label = {"system": "conv", "source": "en", "seed": 1, "testset": None}
    describe_models([tmp_path], [label], tmp_path / "models", tmp_path / "curves")
    (row,) = read_table(tmp_path / "models")
    wanted = {"source": "en", "kind": "conv", "tokens_per_second": "50", "still_improving": "yes"}
    assert wanted.items() <= row.items()
    assert [row["step"] for row in read_table(tmp_path / "curves")] == ["1", "2"]
