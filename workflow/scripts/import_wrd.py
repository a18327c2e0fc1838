from job import run
from wordorder.probe.sides import import_instances

run(import_instances)
