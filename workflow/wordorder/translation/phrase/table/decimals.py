"""Probabilities in four bytes, as exactly the six digits that Moses' text tables give them.

So the stored table and the text tables are one model. A float32 would be too narrow: the lexical
weight of a long phrase can lie far below its range. The low 20 bits are the digits, and the rest
the number of decimal places.
"""

import numpy as np

from wordorder.util.arrays import Array

_DIGITS = 6
_DIGIT_BITS = 20
_POWERS = np.array([float(10**places) for places in range(128)])
_TINY = 1e-120


def to_decimals(probabilities: Array) -> Array:
    """Round as `%g` does. The low bits hold the digits, and the high bits the decimal places."""
    places = _DIGITS - 1 - np.floor(np.log10(probabilities.clip(min=_TINY))).astype(np.int32)
    scales = _POWERS[places]
    scaled = probabilities * scales
    digits = np.rint(scaled)
    # Next to a half, the product's own rounding error could tip the last digit.
    close = np.abs(scaled - digits) > 0.499999
    printed = [float(f"{value:g}") for value in probabilities[close].tolist()]
    digits[close] = np.rint(printed * scales[close])
    return (places.astype(np.uint32) << _DIGIT_BITS) | digits.astype(np.uint32)


def from_decimals(decimals: Array) -> Array:
    digits = decimals & ((1 << _DIGIT_BITS) - 1)
    return digits / _POWERS.take(decimals >> _DIGIT_BITS)
