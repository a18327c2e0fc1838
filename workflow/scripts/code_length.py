from job import run
from wordorder.probe.code_length import write_code_length

run(write_code_length)
