from job import run
from wordorder.analysis.reading import link_test_set

run(link_test_set)
