# The probing study's text and subwords.


rule probing_text:
    """Truecase the probed language alike in every corpus, and keep WRD's sentences out."""
    input:
        unpack(probing.text_inputs),
    output:
        source=probing.side("{corpus}", "{split}", "source"),
        target=probing.side("{corpus}", "{split}", "target"),
        stats=probing.side("{corpus}", "{split}", "json"),
    resources:
        **needs(mb_per_mb=1),
    params:
        call=["probe.examples:write_sides"],
        settings=probing.text_settings,
    script:
        "../scripts/call.py"


rule learn_joint_bpe:
    """Learn BPE merges from the sides that share them."""
    input:
        texts=lambda w: [probing.side(w.corpus, "train", side) for side in w.sides.split("+")],
    output:
        codes=probing.side("{corpus}", "{sides,source|target|source[+]target}", "codes"),
    threads: LIMITS.threads
    resources:
        **needs(mb_per_mb=8),
    params:
        call=["text.bpe:learn_codes"],
        settings=plain(merges=study.text.merges),
    script:
        "../scripts/call.py"


rule import_codes:
    """Take the user's BPE codes for the first corpus."""
    input:
        codes=lambda w: as_input(probing.section.codes),
    output:
        imported=probing.side(probing.first, "imported", "codes"),
    params:
        call=["probe.examples:import_codes"],
    script:
        "../scripts/call.py"


rule probing_subwords:
    """Gather all that turns one side's text into a network's input."""
    input:
        unpack(probing.subwords_inputs),
    output:
        folder=directory(f"{OUT}/subwords/{{corpus}}/probing/{{side}}"),
    threads: LIMITS.threads
    resources:
        **needs(mb_per_mb=2),
    params:
        call=["text.subwords:save_subwords"],
        settings=lambda w: plain(language=study.language(probing.side_language(w.corpus, w.side))),
    script:
        "../scripts/call.py"
