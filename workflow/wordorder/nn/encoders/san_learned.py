"""`san` with a learnt vector for each position, in place of the sinusoids."""

from wordorder.nn.encoders.san import Sublayer as Sublayer

POSITIONS = "learned"
