import itertools
from statistics import fmean

import pytest

import wordorder
from toys import treebank, verb_last
from wordorder.analysis.measure import _holm
from wordorder.analysis.trees import read_trees
from wordorder.cli.main import main
from wordorder.errors import UserError
from wordorder.sources.archives import read_as_given
from wordorder.util.files import read_table, write_lines


def swaps(result, system):
    rows = (row for row in result if row["system"] == system and "swap-" in row["metric"])
    return {row["metric"].removeprefix("swap-"): row for row in rows}


def row(id, form, head="_", relation="_"):
    return "\t".join(map(str, [id, form, *"____", head, relation, "_", "_"]))


def test_multiword_tokens_empty_nodes_and_comments_are_no_words():
    lines = ["# newdoc", "", "# text = vámonos", row("1-2", "vámonos"), row(1, "vamos", 0, "root")]
    lines += [row(2, "nos", 1, "obj:agent"), row("2.1", "ya"), row(3, "10 000", 1, "obl"), "", ""]
    assert list(read_trees(lines, "a")) == [("vamos nos 10␣000", [(0, 1, "obj"), (0, 2, "obl")])]


@pytest.mark.parametrize(
    "bad", [row(2, "b", 7, "obj"), row(1, "b", 1, "obj"), "2 b", row("x", "b")]
)
def test_a_broken_tree_is_refused_with_its_line(bad):
    with pytest.raises(UserError, match="a, line 3: this sentence is not CoNLL-U"):
        list(read_trees([row(1, "a", 0, "root"), "", row(1, "a", 0, "root"), bad], "a"))


def test_each_relation_has_its_count_and_a_corrected_test_and_rare_ones_are_named():
    (same, kept), (last, moved) = verb_last(30, 0), verb_last(30, 24)
    result = wordorder.analyse(treebank(30), {"sov": last}, reference=same, links=[moved, kept])
    found = swaps(result, "sov")
    assert {name: (r["value"], r["n"]) for name, r in found.items()} == {
        "det": (0, 60),
        "nsubj": (0, 30),
        "obj": (80, 30),
    }
    assert (found["obj"]["delta"], found["obj"]["p"]) == (80, pytest.approx(3 / 1001, abs=1e-4))
    assert result.remarks == ["Relations with under 20 linked pairs are left out: advmod."]
    assert [each["swap-obj"] for each in result.sentences[23:25]] == [100, 0]


def test_holms_correction():
    corrected = _holm([{"p": p} for p in (0.04, 0.01, 0.03, 0.5)])
    assert [each["p"] for each in corrected] == [0.09, 0.04, 0.09, 0.5]


def test_the_command_reads_trees_as_people_save_them_and_says_where_systems_differ(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "parsed").write_text("\r\n".join(treebank(30)), "utf-8-sig")
    for name, count in ("ref", 0), ("sov", 24):
        for suffix, lines in zip(["", ".links"], verb_last(30, count), strict=True):
            write_lines(name + suffix, lines)
    line = "analyse parsed sov --reference ref --output out --links sov.links ref.links"
    assert not main(line.split())
    said = " ".join(capsys.readouterr().out.split())
    assert "sov differs most from reference in obj (object and verb): it changes" in said
    assert read_table("out/tables/constructions.tsv")[-1]["sov"] == "80.0"


def pud(shared, pair, count):
    folder, sides = shared / "reference/gold" / pair, []
    for name in "src", "tgt":
        blocks = "\n".join(read_as_given(folder / f"{name}.conllu.xz")).split("\n\n")
        sides.append("\n\n".join(blocks[:count]).split("\n"))
    return sides, list(itertools.islice(read_as_given(folder / "links"), count))


def test_peoples_links_give_the_known_figures_for_japanese(shared):
    (source, target), links = pud(shared, "pud-en-ja", 300)
    found = swaps(wordorder.analyse(source, target, links=[links], resamples=1), "system 1")
    known = {"nsubj": 8.6, "case": 86.3, "nmod": 62.8, "obl": 82.8, "amod": 7.6, "obj": 97.0}
    known |= {"advmod": 41.6, "aux": 93.3, "det": 55.0}
    assert {name: found[name]["value"] for name in known} == pytest.approx(known, abs=0.051)


@pytest.mark.labse
@pytest.mark.parametrize("pair", ["pud-en-ja", "pud-en-fr"])
def test_the_default_aligner_sees_what_people_see(shared, pair):
    (source, target), links = pud(shared, pair, 999)
    human = swaps(wordorder.analyse(source, target, links=[links], resamples=1), "system 1")
    ours = swaps(wordorder.analyse(source, target, resamples=1), "system 1")
    common = [name for name in list(human)[:12] if name != "det"]
    error = fmean(abs(ours[name]["value"] - human[name]["value"]) for name in common)
    print(f"{pair}: mean error {error:.2f}")
    for name in human.keys() & ours.keys():
        print(name, human[name]["n"], human[name]["value"], ours[name]["value"])
    assert error <= 3
