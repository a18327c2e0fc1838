from job import run
from wordorder.text.tokenise import tokenise_rows

run(tokenise_rows)
