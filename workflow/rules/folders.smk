# The model folders of every study.


rule model_folder:
    """Give any network its model folder. As a job of its own, it lets a beam change for free."""
    input:
        unpack(lambda w: scoring.model_folders[w.model].parts),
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
