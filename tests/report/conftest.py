import pytest

from runs import ROOT
from wordorder.config.check import load_study
from wordorder.metrics.labels import LABEL
from wordorder.report.results import Results, Rows


@pytest.fixture
def results():
    """Make the results of an en-kn study from tables of partial rows."""

    def make(**tables):
        config = {"name": "a", "corpora": {"en-kn": {"train": [{"generate": 9}]}}}
        study = load_study(config | {"smt": {}, "probing": {}}, ROOT / "workflow" / "schemas")
        usual = dict.fromkeys(LABEL, "") | {"corpus": "en-kn", "testset": "en-kn/test"}

        def complete(row):
            value = row.get("value", row.get("delta", 0))
            cells = usual | {"metric": "both", "low": value - 1, "high": value + 1, "n": 9} | row
            return {key: str(cell) for key, cell in cells.items()}

        return Results(
            study, {k.replace("_", "-"): Rows(map(complete, v)) for k, v in tables.items()}
        )

    return make
