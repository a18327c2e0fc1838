from job import run
from wordorder.translation.neural_training import train_translator

run(train_translator)
