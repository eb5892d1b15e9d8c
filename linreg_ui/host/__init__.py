"""Where the page meets Streamlit's machinery. Every reliance on its internals is in this folder."""
