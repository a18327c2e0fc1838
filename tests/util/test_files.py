import pytest

from wordorder.util.files import read_lines, read_table, write_lines, write_table
from wordorder.util.parallel import ordered_map


@pytest.mark.parametrize("name", ["text", "text.gz"])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, name):
    write_lines(tmp_path / name, ["a\rb", "", "c\u2028d"])
    with pytest.raises(ZeroDivisionError):
        write_lines(tmp_path / name, (str(1 / n) for n in (1, 0)))
    assert list(read_lines(tmp_path / name)) == ["a\rb", "", "c\u2028d"]
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_tables_cells_stay_text(tmp_path):
    rows = [{"a": 'x\t"y"', "b": "1\n2"}, {"a": "", "b": "<b>"}]
    write_table(tmp_path / "t", ["a", "b"], rows)
    assert read_table(tmp_path / "t") == rows


@pytest.mark.parametrize("workers", [1, 2, 8])
def test_a_pool_keeps_the_order_on_any_number_of_cores(workers):
    assert list(ordered_map(lambda n: n * n, range(99), workers, 7)) == [n * n for n in range(99)]
