"""From settings to results, without Streamlit."""
