import pytest

from wordorder.report.results import OUTSIDE, Score
from wordorder.report.table import Cell, Table, cell, write_tsv
from wordorder.util.files import read_table


def test_tsv_has_a_number_in_each_column(tmp_path):
    ribes = cell(Score(0.91234, 0.9, 0.92, 0.01), "ribes", True)
    row = {"system": Cell("=a", remark=OUTSIDE), "paper RIBES": Cell("0.929"), "RIBES": ribes}
    row["Δ BLEU"] = cell(Score(1.23, -0.5, 2, None), "bleu", signed=True)
    write_tsv(tmp_path / "t", Table({"en→kn": [row]}))
    assert list(read_table(tmp_path / "t")[0].items()) == [
        ("group", "en→kn"),
        ("system", "'=a"),
        ("system note", "outside system"),
        ("RIBES", "0.912"),
        ("RIBES low", "0.900"),
        ("RIBES high", "0.920"),
        ("RIBES sd", "0.010"),
        ("Δ BLEU", "+1.2"),
        ("Δ BLEU low", "-0.5"),
        ("Δ BLEU high", "+2.0"),
        ("paper RIBES", "0.929"),
    ]


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize(("metric", "zero"), [("bleu", "0.0"), ("ribes", "0.000"), ("shifts", "0")])
def test_what_rounds_to_zero_has_no_sign(metric, zero, signed):
    assert cell(Score(-0.0, -0.0004, 0.0004, None), metric, signed=signed) == Cell(zero, zero, zero)


def test_columns_keep_their_order_whichever_row_has_them_first():
    rows = [dict.fromkeys(names, Cell()) for names in ("ad", "abcd", "ade")]
    assert Table({"": rows}).columns == list("abcde")
