"""The usual way to animate descent in Streamlit: a Plotly frame per step, in st.plotly_chart."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

st.set_page_config(layout="wide")
rate = st.sidebar.number_input("Type a rate", value=0.1, format="%.5f")

rng = np.random.default_rng(0)
x = rng.uniform(-0.7, 2.7, 200)
y = 4 + 1.5 * x + rng.standard_normal(200)
design = np.column_stack([np.ones(200), x])
thetas = [np.zeros(2)]
for _ in range(300):
    thetas.append(thetas[-1] - rate * 2 / 200 * design.T @ (design @ thetas[-1] - y))
path = np.array(thetas)
losses = np.mean((path @ design.T - y) ** 2, axis=1)
intercepts, slopes, ends = np.linspace(-1, 7, 60), np.linspace(-2, 5, 60), np.array([x.min(), x.max()])
surface = np.mean((intercepts[None, :, None] + slopes[:, None, None] * x - y) ** 2, axis=2)


def moving(step: int) -> list[go.Scatter]:
    return [
        go.Scatter(x=path[: step + 1, 0], y=path[: step + 1, 1], mode="lines+markers"),
        go.Scatter(x=ends, y=path[step, 0] + path[step, 1] * ends, mode="lines"),
        go.Scatter(x=np.arange(step + 1), y=losses[: step + 1], mode="lines"),
    ]


figure = make_subplots(1, 3)
figure.add_trace(go.Contour(x=intercepts, y=slopes, z=surface, showscale=False), 1, 1)
figure.add_trace(go.Scatter(x=x, y=y, mode="markers"), 1, 2)
for column, trace in enumerate(moving(0), 1):
    figure.add_trace(trace, 1, column)
figure.frames = [go.Frame(data=moving(step), traces=[2, 3, 4], name=str(step)) for step in range(301)]
play = {"label": "Play", "method": "animate", "args": [None, {"frame": {"duration": 16, "redraw": False}}]}
figure.update_layout(title=f"rate {rate:g}", showlegend=False, updatemenus=[{"type": "buttons", "buttons": [play]}])
st.plotly_chart(figure)
