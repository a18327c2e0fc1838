from job import run
from wordorder.nn.pretrained import pin

run(pin)
