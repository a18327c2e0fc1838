from job import run
from wordorder.probe.sides import write_sides

run(write_sides)
