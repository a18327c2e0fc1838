"""`make bench-gpu` is seldom run where it is meant to, so its code runs here at a toy size."""

import re
import runpy
import sys

import pytest

from runs import ROOT


def benchmark(monkeypatch, arguments):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.setattr(sys, "argv", ["gpu.py", "--eole=", *arguments.split()])
    runpy.run_path(str(ROOT / "benchmarks" / "gpu.py"), run_name="__main__")


def test_it_fills_every_row_of_the_manuals_table(monkeypatch, capsys):
    def table(text):
        return re.findall(r"^\| (.*) \| (.*) \| (.*) \|$", text, re.M)[1:]

    benchmark(monkeypatch, "--size quick --steps 2 --sentences 4")
    printed = table(capsys.readouterr().out.replace("quick", "base").replace(" 4 s", " 3,000 s"))
    manual = table((ROOT / "docs" / "performance.md").read_text().partition("\n## GPU")[2])
    assert [row[:2] for row in printed] == [row[:2] for row in manual]
    assert all(re.fullmatch(r"[\d,.]+ (tokens/)?s", measured) for *_, measured in printed)


def test_without_a_card_it_stops_at_once(monkeypatch):
    with pytest.raises(SystemExit, match="no GPU"):
        benchmark(monkeypatch, "")
