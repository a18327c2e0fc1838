from job import run
from wordorder.translation.preorder import permute_links

run(permute_links)
