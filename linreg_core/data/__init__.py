"""Checking input, generating data, and turning columns into features."""
