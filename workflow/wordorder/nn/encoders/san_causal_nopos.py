"""`san-causal` with no position signal."""

from wordorder.nn.encoders.san_causal import Sublayer as Sublayer
