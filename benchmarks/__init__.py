"""Each figure beside its baseline from the same run. docs/performance.md gives the method."""
