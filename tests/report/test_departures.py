from dataclasses import replace

import pytest

from wordorder.config.models import ModelSettings
from wordorder.report.render import jinja_environment

MUON = ModelSettings(
    **dict.fromkeys(["layers", "width", "feed_forward", "heads", "steps", "batch_size"], 2),
    learning_rate=0.01,
    validate_every=1,
    optimizer="muon",
)
POINTS = ["wrd models", "translation models", "transformer models", "a frozen encoder's"]


@pytest.mark.parametrize(
    ("section", "conditions", "expected"),
    [
        ("probing", ["wrd"], ["wrd models"]),
        ("probing", ["nmt"], ["translation models", "a frozen encoder's"]),
        ("reordering", ["wrd"], ["transformer models"]),
    ],
)
def test_departures_are_of_what_the_study_has(study, section, conditions, expected):
    made = replace(study(), models=dict.fromkeys(["wrd", "translation", "transformer"], MUON))
    made = replace(made, probing=replace(made.probing, conditions=conditions))
    facts = {"study": made, "sizes": {"en-de": "9"}, "tokenizers": {"en": "moses", "de": "moses"}}
    text = (
        jinja_environment().get_template("departures.html").make_module(facts).departures(section)
    )
    assert [point for point in POINTS if point in text] == expected
