"""Research on word order in machine translation."""
