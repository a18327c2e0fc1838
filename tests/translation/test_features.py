import numpy as np
import pytest

from wordorder.errors import UserError
from wordorder.translation.phrase.features import (
    FEATURES,
    default_weights,
    read_weights,
    write_weights,
)


def test_weights_come_back_exactly(tmp_path):
    weights = np.random.default_rng(0).normal(size=FEATURES)
    write_weights(tmp_path / "weights", weights)
    assert (read_weights(tmp_path / "weights") == weights).all()


def test_the_defaults_are_those_of_moses(moses):
    assert (read_weights(moses / "smt/en-kn/default.weights") == default_weights()).all()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("LM= 1", "line 7.*Did you mean 'LM0='"),
        ("LM0= 1 2", "line 7: write 1 number"),
        ("LM0= much", "line 7: write 1 number"),
        ("LM0= nan", "line 7: write 1 number"),
        ("", "lacks weights.*LM0="),
    ],
)
def test_bad_weights_are_refused(tmp_path, line, message):
    path = tmp_path / "weights"
    write_weights(path, default_weights())
    path.write_text(path.read_text().replace("LM0= 0.5", line))
    with pytest.raises(UserError, match=message):
        read_weights(path)
