from job import run
from wordorder.probe.sides import import_codes

run(import_codes)
