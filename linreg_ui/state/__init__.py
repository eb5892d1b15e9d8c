"""What a visitor has chosen, and its stored forms: links and scenario files."""
