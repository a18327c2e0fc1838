"""wordorder's terminal as a Snakemake logger: `snakemake --logger wordorder`."""

from wordorder.runner.terminal.plugin import LogHandler as LogHandler
