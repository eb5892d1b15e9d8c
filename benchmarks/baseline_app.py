"""A bare Streamlit page. Nothing that is built on Streamlit can show or answer sooner."""

import streamlit as st

st.html(f'<p id="answer">{st.slider("Value", 0, 100, 50)}</p>')
