from job import run
from wordorder.nn.pretrained import fetch

run(fetch)
