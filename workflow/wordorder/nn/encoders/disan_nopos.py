"""`disan` with no position signal."""

from wordorder.nn.encoders.disan import Sublayer as Sublayer
