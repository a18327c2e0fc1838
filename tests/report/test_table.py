from wordorder.report.results import Score
from wordorder.report.table import Cell, Table, cell, write_latex, write_tsv
from wordorder.util.files import read_lines, read_table

ROW = {"system": Cell("a_b & 5%"), "RIBES": cell(Score(0.91234, 0.9, 0.92, 0.01), "ribes", True)}
TABLE = Table({"en→kn": [{"paper RIBES": Cell("0.929"), **ROW}, {"system": Cell(r"\input{x}")}]})


def test_tsv_has_a_number_in_each_column(tmp_path):
    write_tsv(tmp_path / "t", TABLE)
    assert list(read_table(tmp_path / "t")[0].items()) == [
        ("group", "en→kn"),
        ("system", "a_b & 5%"),
        ("RIBES", "0.912"),
        ("RIBES low", "0.900"),
        ("RIBES high", "0.920"),
        ("RIBES sd", "0.010"),
        ("paper RIBES", "0.929"),
    ]


def test_text_stays_text_in_latex(tmp_path):
    write_latex(tmp_path / "t", TABLE)
    assert list(read_lines(tmp_path / "t"))[5:8] == [
        r"\multicolumn{3}{l}{\emph{en$\rightarrow$kn}} \\",
        r"a\_b \& 5\% & \textbf{0.912}$\pm$0.010 {\scriptsize [0.900, 0.920]} & 0.929 \\",
        r"\textbackslash{}input\{x\} &  &  \\",
    ]
