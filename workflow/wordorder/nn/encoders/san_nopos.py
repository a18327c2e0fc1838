"""`san` with no position signal."""

from wordorder.nn.encoders.san import Sublayer as Sublayer
