from job import run
from wordorder.reorder.training import train_reorderer

run(train_reorderer)
