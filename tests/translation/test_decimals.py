import numpy as np
import pytest

from wordorder.translation.phrase.table.phrase_index import from_decimals, to_decimals

random = np.random.default_rng(0)


@pytest.mark.parametrize(
    "values",
    [
        10 ** random.uniform(-70, 0, 20_000),
        # Like a lexical table's seven decimals, of which every tenth lies next to a half.
        random.integers(10**7, size=20_000) / 1e7,
        np.concatenate([0.5 ** np.arange(100), 0.1 ** np.arange(70), [0, 0.9999995, 0.99999951]]),
    ],
    ids=["any", "halves", "edges"],
)
def test_a_probability_comes_back_as_if_it_had_been_printed(values):
    found, printed = from_decimals(to_decimals(values)), [f"{value:g}" for value in values]
    assert [f"{value:g}" for value in found] == printed
    np.testing.assert_allclose(found, np.array(printed, float), rtol=1e-15)
