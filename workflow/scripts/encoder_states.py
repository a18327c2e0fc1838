from job import run
from wordorder.nn.states import write_states

run(write_states)
