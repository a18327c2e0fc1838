from job import run
from wordorder.translation.examples import write_translation_examples

run(write_translation_examples, each=["source", "target", "order", "folder"])
