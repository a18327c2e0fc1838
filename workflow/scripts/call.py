"""The script of every rule that only calls library functions. The param `call` names them."""

from pkgutil import resolve_name

from job import run

run(*(resolve_name(f"wordorder.{name}") for name in globals()["snakemake"].params.call))
