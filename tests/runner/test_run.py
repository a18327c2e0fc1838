import subprocess
import sys
import venv

from runs import ROOT
from wordorder.runner.run import snakemake_arguments


def test_a_preset_comes_first_and_a_target_is_no_config_file(tmp_path):
    (tmp_path / "a.yaml").write_text("name: a")
    argv = ["--configfile", str(tmp_path / "a.yaml"), "smt", "--preset", "small", "-n"]
    arguments, _ = snakemake_arguments(argv)
    assert arguments[:4] == ["--configfile", str(ROOT / "presets/small.yaml"), argv[1], "--cores"]
    assert arguments[-2:] == ["smt", "-n"]


def test_a_packaged_profile_is_found_and_sets_the_cores_itself():
    arguments, _ = snakemake_arguments(["--profile", "slurm"])
    assert arguments[:2] == ["--profile", str(ROOT / "profiles" / "slurm")]
    assert "--cores" not in arguments


def test_verbose_is_snakemakes_debugging_only_the_second_time():
    assert "--verbose" not in snakemake_arguments(["--verbose"])[0]
    assert "--verbose" in snakemake_arguments(["--verbose", "--verbose"])[0]


def test_an_environment_in_a_path_with_spaces_is_reached_without_them(tmp_path):
    venv.create(tmp_path / "my env", symlinks=True)
    (tmp_path / "my env" / "marker").touch()
    environment = {"XDG_CACHE_HOME": str(tmp_path), "PYTHONPATH": ":".join(sys.path)}

    def python(path, code):
        return subprocess.check_output([path, "-c", code], env=environment, text=True).strip()

    ask = "from wordorder.runner.run import plain_python; print(plain_python())"
    plain = python(tmp_path / "my env" / "bin" / "python", ask)
    assert " " not in python(plain, "import sys; print(sys.executable)")
    assert "marker" in python(plain, "import os, sys; print(os.listdir(sys.prefix))")
