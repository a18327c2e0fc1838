# The model folders of every study.


rule model_folder:
    """Build a network's model folder. This is a separate job, so a new beam retrains nothing."""
    input:
        parts=lambda w: list(scoring.model_folders[w.model].parts.values()),
    output:
        folder=directory(f"{OUT}/models/{{model}}"),
    wildcard_constraints:
        model=one_of(scoring.model_folders),
    localrule: True
    params:
        call=["nn.folder:publish"],
        settings=lambda w: scoring.model_folders[w.model].folder_settings(),
    script:
        "../scripts/call.py"


use rule model_folder as system_folder with:
    input:
        parts=lambda w: list(smt.system_parts(w).values()),
    output:
        folder=directory(SMT_MODEL),
    wildcard_constraints:
        system=one_of(name for name in smt.systems if name not in smt.neural),
    params:
        settings=smt.system_settings,
