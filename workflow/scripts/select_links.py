from job import run
from wordorder.align.supplied import select_links

run(select_links)
