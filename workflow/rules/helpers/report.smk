from wordorder.metrics.collection import collect_scores, is_stale

# The tables of each study's scores, and whether they go into scores.tsv.
SUMMARIES = {
    "reordering": ["reordering"],
    "smt": ["smt"],
    "probing": ["wrd", *["translation", "moved"] * bool(probed_pairs())],
}
ASKED_FOR = [name for study in STUDIES if study in STUDY for name in SUMMARIES[study]]
SCORED = [table(f"{name}-scores") for name in ASKED_FOR if name != "moved"]


def study_target(study):
    def tables(wildcards):
        if study not in STUDY:
            raise WorkflowError(f"The config has no `{study}:` section. Add `{study}: {{}}` to it.")
        return [table(f"{name}-scores") for name in SUMMARIES[study]]

    return tables


def refresh_scores():
    """After a run of one study alone, let scores.tsv have all that has been scored so far."""
    done = [path for path in SCORED if Path(path).exists()]
    if is_stale(f"{OUT}/scores.tsv", done):
        collect_scores(done, f"{OUT}/scores.tsv")
