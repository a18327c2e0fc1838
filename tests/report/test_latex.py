import random
import re
import shutil
import string
import subprocess

import pytest

from wordorder.report.results import MARKS, Score
from wordorder.report.table import Cell, Table, cell, escape, save_tables
from wordorder.report.tables import TABLES

# The page of an ACL paper. Each table is measured in a box, and then set as running text.
PREAMBLE = r"""\documentclass[11pt]{article}\usepackage{adjustbox,booktabs}
\textwidth=455pt \textheight=700pt \begin{document}"""
USE = r"\sbox0{\input{%s}}\typeout{WIDTH \the\wd0}\input{%s}\clearpage"


def test_text_stays_text():
    assert escape(r"a_b & 5% \input{x} [1]--*") == (
        r"a\_b \& 5\% \textbackslash{}input\{x\} {[}1]-{}-{*}"
    )


def test_a_table_keeps_its_footnotes(whole, tmp_path):
    save_tables({"t": TABLES["smt"](whole())}, tmp_path)
    text = (tmp_path / "t.tex").read_text()
    assert r"my-llm$\dagger$ &" in text
    assert r"$\dagger$ An outside system" in text
    assert r"$\Delta$ is the gain over lexicalized" in text
    assert r"$-$5.0" in text


def random_table(rng):
    """Have up to 16 columns of wide numbers, long names in any letters, and many rows."""
    letters = rng.choice([string.ascii_lowercase, string.printable[:94], "MWmw@%"])
    metrics = {
        f"{rng.choice(['', 'Δ '])}BLEU {n}": rng.choice(["bleu", "ribes", "shifts"])
        for n in range(rng.randint(1, 16))
    }
    table = Table(notes=["A note. " * 40])
    for group in range(rng.randint(1, 9)):
        for _ in range(5):
            name = "".join(rng.choices(letters, k=rng.randint(1, 45)))
            row = {"system": Cell(name, remark=rng.choice(["", *MARKS]))}
            for column, metric in metrics.items():
                score = Score(*(rng.uniform(-200, 200) for _ in range(3)), rng.choice([None, 1.5]))
                row[column] = cell(score, metric, rng.random() < 0.5, column.startswith("Δ"))
            table.add(f"en→de, on en-de/set{group} (3,000 sentences)", row)
    return table


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX, with adjustbox and booktabs")
def test_every_table_compiles_and_fits_the_page(whole, tmp_path):
    made, rng = whole(report={"papers": True}), random.Random(1)
    tables = [make(made) for make in TABLES.values()] + [random_table(rng) for _ in range(10)]
    for number, table in enumerate(tables):
        save_tables({f"t{number}": table}, tmp_path)
    uses = [USE % (f"t{number}", f"t{number}") for number in range(len(tables))]
    (tmp_path / "paper.tex").write_text("\n".join([PREAMBLE, *uses, r"\end{document}"]))
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert not re.findall("Overfull.*", run.stdout)
    widths = list(map(float, re.findall(r"WIDTH ([\d.]+)pt", run.stdout)))
    assert len(widths) == len(tables)
    assert max(widths) <= 455
