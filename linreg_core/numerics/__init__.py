"""The arithmetic that keeps the closed form quick and accurate."""
