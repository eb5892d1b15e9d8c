"""Guided lessons. Each is a file in texts/; docs/teaching.md says how to write one."""
