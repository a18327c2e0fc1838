import shutil

from runs import TINY, changed, kill, run, scores, start, wait_for, write_config

CONFIG = changed(
    {key: value for key, value in TINY.items() if key not in ("reordering", "smt")},
    probing={"conditions": ["wrd"]},
    models={"wrd": TINY["models"]["wrd"] | {"steps": 300, "validate_every": 25, "dropout": 0.1}},
)


def test_a_run_killed_in_training_resumes_to_the_same_weights_and_scores(tmp_path):
    write_config(tmp_path, CONFIG)
    process = start(tmp_path, "run", "probing", "--quiet", "all", "--configfile", "study.yaml")
    try:
        wait_for(process, lambda: list(tmp_path.glob("results/**/checkpoint.pt")))
    finally:
        kill(process)
    assert list(tmp_path.glob(".snakemake/wordorder/runs/*"))

    def outcome():
        weights = next(tmp_path.glob("results/tiny/models/**/*.safetensors"))
        return scores(tmp_path, "tiny"), weights.read_bytes()

    def log():
        return next(tmp_path.glob("results/tiny/logs/train_detector/*.log")).read_text()

    run(tmp_path, CONFIG, "probing")
    assert "Resuming after step" in log()
    assert not list(tmp_path.rglob(".part*"))
    resumed = outcome()
    shutil.rmtree(tmp_path / "results" / "tiny" / "models")
    run(tmp_path, CONFIG, "probing", "--forcerun", "train_detector")
    assert "Resuming" not in log()
    assert outcome() == resumed
