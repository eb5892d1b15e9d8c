"""Guided lessons. Each is a file in texts/; docs/writing-lessons.md says how to write one."""
