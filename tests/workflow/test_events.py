"""What happens around a run: other settings of Snakemake, other machines, a growing config."""

import os
import subprocess
import sys

from runs import ROOT, TINY, changed, run

ONLY = {key: value for key, value in TINY.items() if key not in ("smt", "probing")}
REORDERING = changed(ONLY, reordering={"systems": ["pointer"]})


def test_records_in_a_database_are_refused(tmp_path):
    output = run(tmp_path, TINY, "--persistence-backend", "db", fails=True)
    assert "stale results" in output


def test_an_old_snakemake_is_refused_by_its_version(tmp_path):
    old = "import importlib.metadata as m; real = m.version; "
    old += "m.version = lambda name: '8.30.0' if name == 'snakemake' else real(name); "
    code = f"{old}from wordorder.cli.main import main; raise SystemExit(main(['run']))"
    environment = os.environ | {"PYTHONPATH": str(ROOT / "workflow")}
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, "This is Snakemake 8.30.0" in done.stderr) == (1, True)


def test_a_long_tmpdir_and_no_flock_do_no_harm_and_adding_smt_is_announced(tmp_path, monkeypatch):
    (tmpdir := tmp_path / ("t" * 100)).mkdir()
    (tmp_path / "sitecustomize.py").write_text(
        "import fcntl\ndef flock(*_): raise OSError(38, 'Function not implemented')\n"
        "fcntl.flock = flock"
    )
    monkeypatch.setenv("TMPDIR", str(tmpdir))
    model = "results/tiny/models/reordering/en-kn/en/pointer/seed1"
    library = f"{ROOT / 'workflow'}{os.pathsep}{tmp_path}"
    assert "Warning" not in run(tmp_path, REORDERING, model, library=library)
    assert (tmp_path / model / "weights.safetensors").exists()
    output = " ".join(run(tmp_path, REORDERING | {"smt": TINY["smt"]}, "-n").split())
    assert "The reordering scores of en-kn will change, because `smt` is tested" in output
