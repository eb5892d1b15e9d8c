"""Everything that the page says: numbers, verdicts, questions and formulas."""
