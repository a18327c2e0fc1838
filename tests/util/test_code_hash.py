import pytest

from runs import ROOT
from wordorder.util.code_hash import LIBRARY, code_hash, modules_used
from wordorder.util.files import write_lines

FILES = {
    "script.py": "from library.a import f",
    "library/a.py": 'def f():\n    """Doc."""\n    from library.sub import b',
    "library/sub/b.py": "X = 1",
    "library/unused.py": "Y = 1",
}


def hash_with(folder, **changes):
    for name, text in (FILES | changes).items():
        write_lines(folder / name, [text])
    return code_hash(folder / "script.py", folder / "library")


@pytest.mark.parametrize(
    ("name", "text", "matters"),
    [
        ("library/sub/b.py", "X = 2", True),
        ("script.py", "from library.a import f\nf()", True),
        ("library/sub/b.py", '"""New."""\n\nX = (1)  # Why.', False),
        ("library/a.py", FILES["library/a.py"].replace("Doc", "Other"), False),
        ("library/unused.py", "Y = 2", False),
    ],
)
def test_only_code_that_a_script_reaches_counts(tmp_path, name, text, matters):
    assert (hash_with(tmp_path / "old") != hash_with(tmp_path / "new", **{name: text})) == matters


def test_no_training_depends_on_the_search_the_report_the_metrics_or_another_study():
    for script in (ROOT / "workflow" / "scripts").glob("train_*.py"):
        packages = {path.relative_to(LIBRARY).parts[0] for path in modules_used(script)}
        assert "nn" in packages
        assert LIBRARY / "nn" / "search.py" not in modules_used(script)
        assert not packages & {"report", "metrics", "smt"}
        assert not packages >= {"probe", "reorder"}
