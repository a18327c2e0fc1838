from wordorder.report.figures import lengths, wrd_distances
from wordorder.report.plot import save_plots


def binned(column, sizes, **cells):
    return [cells | {column: name, "n": n, "value": 10} for name, n in sizes.items()]


def by_length(sizes):
    return binned("length", sizes, system="monotone", metric="bleu", source="en", target="de")


def test_a_bin_needs_enough_sentences_and_says_how_many_it_has(results):
    plot = lengths("smt", results(smt_lengths=by_length({"1-5": 19, "6-10": 1200, "41+": 1})))
    assert list(plot.panels["en→de, on en-de/test"]["monotone"]) == ["6-10\n(1,200)"]
    rows = binned("distance", {"1": 20, "21+": 3}, system="rnn", condition="wrd")
    (panel,) = wrd_distances(results(wrd_distances=rows)).panels.values()
    assert list(panel["rnn"]) == ["1\n(20)"]


def test_a_figure_is_the_same_bytes_each_time_even_with_no_bin_left(results, tmp_path):
    def drawn(sizes):
        paths = [tmp_path / f"smt-lengths.{suffix}" for suffix in ("svg", "pdf")]
        save_plots({"smt-lengths": lengths("smt", results(smt_lengths=by_length(sizes)))}, tmp_path)
        return [path.read_bytes() for path in paths]

    svg, pdf = drawn({"1-5": 30, "6-10": 40})
    assert [svg, pdf] == drawn({"1-5": 30, "6-10": 40})
    assert b"Type3" not in pdf
    assert b"too few sentences" in drawn({"1-5": 3})[0]
