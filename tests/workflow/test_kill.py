import time

from runs import TINY, changed, kill, run, scores, start, write_config

CONFIG = changed(
    {key: value for key, value in TINY.items() if key not in ("reordering", "smt")},
    probing={"conditions": ["wrd"]},
    models={"wrd": TINY["models"]["wrd"] | {"steps": 300, "validate_every": 25, "dropout": 0.1}},
)


def test_a_run_killed_in_training_resumes_to_the_same_weights_and_scores(tmp_path):
    calm, stormy = tmp_path / "calm", tmp_path / "stormy"
    calm.mkdir()
    stormy.mkdir()
    write_config(stormy, CONFIG)
    process = start(stormy, "run", "probing", "--quiet", "all", "--configfile", "study.yaml")
    try:
        while not list(stormy.glob("results/**/checkpoint.pt")):
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.02)
    finally:
        kill(process)
    assert list(stormy.glob(".snakemake/locks/*"))

    assert "Resuming after step" in run(stormy, CONFIG, "probing")
    run(calm, CONFIG, "probing")
    assert scores(stormy, "tiny") == scores(calm, "tiny")
    ours, theirs = (next(folder.glob("results/**/*.safetensors")) for folder in (stormy, calm))
    assert ours.read_bytes() == theirs.read_bytes()
    assert not list(stormy.rglob(".part*"))
