import os
import shutil
import subprocess
import sys

from wordorder import errors
from wordorder.util import code_hash, files, jit


def test_an_edit_to_a_callee_in_another_file_is_compiled(tmp_path):
    package = tmp_path / "wordorder" / "smt"
    package.mkdir(parents=True)
    (package.parent / "__init__.py").touch()
    (package.parent / "util").mkdir()
    for module in code_hash, files, jit:
        shutil.copy(module.__file__, package.parent / "util")
    shutil.copy(errors.__file__, package.parent)
    header = "from wordorder.util.jit import kernel\n"
    (package / "outer.py").write_text(
        f"{header}from wordorder.smt.inner import g\n@kernel\ndef f():\n    return g()\n"
    )

    def run(value):
        (package / "inner.py").write_text(f"{header}@kernel\ndef g():\n    return {value}\n")
        script = "from wordorder.smt.outer import f; print(f(), len(f.stats.cache_hits))"
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment).split()

    assert [run(1), run(1), run(22)] == [[b"1", b"0"], [b"1", b"1"], [b"22", b"0"]]


def test_code_compiles_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])

    @jit.kernel
    def double(x):
        return 2 * x

    assert double(21) == 42
    assert double.stats.cache_path is None
