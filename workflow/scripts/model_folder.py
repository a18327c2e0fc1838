from job import run
from wordorder.nn.card import publish

run(publish)
