import gc
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from wordorder.util.code_hash import LIBRARY, hash_files, modules_used
from wordorder.util.files import write_lines

FILES = {
    "script.py": "from library.a import f",
    "library/a.py": 'def f():\n    """Doc."""\n    from library.sub import b',
    "library/sub/b.py": "from library.errors import E\nX = 1\nlogger.info('a')\nraise E('a')",
    "library/errors.py": "E = 1",
    "library/unused.py": "Y = 1",
}


def hash_with(folder, **changes):
    for name, text in (FILES | changes).items():
        write_lines(folder / name, [text])
    return hash_files(modules_used(folder / "script.py", folder / "library"))


@pytest.mark.parametrize(
    ("name", "text", "matters"),
    [
        ("library/sub/b.py", FILES["library/sub/b.py"].replace("1", "2"), True),
        ("library/sub/b.py", FILES["library/sub/b.py"].replace("E(", "F("), True),
        ("library/sub/b.py", FILES["library/sub/b.py"].replace("'a'", "'b'"), False),
        ("library/errors.py", "E = 2", False),
        ("script.py", "from library.a import f\nf()", True),
        ("library/sub/b.py", FILES["library/sub/b.py"].replace("1", "(1)  # Why."), False),
        ("library/a.py", FILES["library/a.py"].replace("Doc", "Other"), False),
        ("library/unused.py", "Y = 2", False),
    ],
)
def test_only_code_that_a_script_reaches_counts(tmp_path, name, text, matters):
    assert (hash_with(tmp_path / "old") != hash_with(tmp_path / "new", **{name: text})) == matters


def test_no_training_depends_on_the_search_the_report_the_metrics_or_another_study():
    for script in (LIBRARY / each / "training.py" for each in ("probe", "reorder", "translation")):
        packages = {path.relative_to(LIBRARY).parts[0] for path in modules_used(script)[1:]}
        assert "nn" in packages
        assert LIBRARY / "nn" / "search" / "beam.py" not in modules_used(script)
        assert not packages & {"report", "metrics", "lm"}
        assert not packages >= {"probe", "reorder"}


def test_threads_may_hash_new_code_at_once(tmp_path, monkeypatch):
    """Python 3.11's parser fails if a collection of garbage lets another thread parse meanwhile."""

    def hash_new(number):
        file = tmp_path / f"{number}.py"
        write_lines(file, [f"X = {str(file)!r}", *["f(X)"] * 20_000])
        return hash_files([file]) if number else hash_files(modules_used(file))

    def switch_threads(*_):
        time.sleep(0.05)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    gc.callbacks.append(switch_threads)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert len(set(pool.map(hash_new, range(2)))) == 2
    finally:
        gc.callbacks.remove(switch_threads)


def test_the_hash_is_the_same_under_every_python(tmp_path):
    """Versions print these forms differently, and give their nodes other fields."""
    source = """
class A:
    def f(self, x: int = 1, *rest, **more) -> str:
        return f"{' '.join(rest)!r:>{x}} {more['a']:.2f}{x=}\\U0001fae9" + (lambda: u"a")()
"""
    write_lines(tmp_path / "a.py", [source])
    assert hash_files([tmp_path / "a.py"]) == "d3a9aa44d72dfad9"
