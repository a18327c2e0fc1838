# The controls for probing scores: an n-gram baseline, and the code length.


rule ngram_model:
    """Estimate a 5-gram model of the probed language's training text."""
    input:
        text=probing.side(probing.first, "train", "source"),
        codes=probing.unit_codes,
    output:
        folder=directory(paths.interim(probing.first, "probing/lm")),
    resources:
        **needs(1000, 25, 15, 0.1),
    params:
        call=["probe.ngram:estimate"],
    script:
        "../scripts/call.py"


rule ngram_detect:
    """Undo each legal move, and pick the sentence that the n-gram model likes best."""
    input:
        model=rules.ngram_model.output.folder,
        xs=rules.detect.input.xs,
    output:
        predictions=directory(probing.ngram_predictions),
    params:
        call=["probe.ngram:predict"],
        settings=plain(sets=probing.sets),
    script:
        "../scripts/call.py"


rule code_length:
    """Train a frozen encoder's detector on growing data, and count the bits of each next block."""
    input:
        unpack(probing.detector_examples),
        model=DETECTOR,
        x=probing.instances("train", "x"),
    output:
        bits=probing.bits(DETECTOR),
    conda:
        probing.env
    threads: LIMITS.threads
    resources:
        **needs(LIMITS.model_mb, 2, LIMITS.training_minutes, 0, min(1, LIMITS.gpus)),
    params:
        call=["probe.code_length:write_code_length"],
        settings=lambda w: plain(plan=probing.detector(w).training),
    script:
        "../scripts/call.py"
