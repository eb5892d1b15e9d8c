"""The stage: what Python sends to it, and what it reports back."""
