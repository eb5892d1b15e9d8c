"""The mathematics, with this data's numbers. No column name ever enters a formula."""
