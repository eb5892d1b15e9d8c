"""The plane that is fitted to two features, in three dimensions."""

import numpy as np

from linreg_ui.figures.style import Json, axis, chart, padded
from linreg_ui.lab.experiment import Experiment
from linreg_ui.text.story import sample_note


def fitted_plane(experiment: Experiment) -> Json:
    data, best = experiment.data, experiment.objective.best
    (x1, x2), y = data.design.X[data.drawn].T, data.design.y[data.drawn]
    first, second = np.meshgrid(padded(x1), padded(x2))
    points = {
        "type": "scatter3d",
        "mode": "markers",
        "x": x1,
        "y": x2,
        "z": y,
        "marker": {"color": "@points", "size": 2.5},
    }
    sheet = {
        "type": "surface", "x": first, "y": second, "z": best.intercept + best.coef[0] * first + best.coef[1] * second,
        "opacity": 0.4, "showscale": False, "hoverinfo": "skip", "colorscale": [[0, "@closed"], [1, "@closed"]],
        "lighting": {"ambient": 0.85, "diffuse": 0.4}, "contours": {name: {"highlight": False} for name in "xyz"},
    }  # fmt: skip
    scene: Json = {"dragmode": "turntable", "aspectmode": "manual", "aspectratio": {"x": 1, "y": 1, "z": 0.7}}
    for name, title in zip("xyz", [*data.design.names, data.design.target.label], strict=True):
        scene[f"{name}axis"] = axis(title, showbackground=False, showspikes=False, nticks=6)
        del scene[f"{name}axis"]["title"]["standoff"]
    eye = np.where(best.coef > 0, -1.35, 1.35)  # from downhill, the plane shows its face
    scene["camera"] = {"eye": {"x": eye[0], "y": eye[1], "z": 1.0}, "center": {"x": 0, "y": 0, "z": -0.14}}
    plotted = {"data": [points, sheet], "layout": {"scene": scene, "showlegend": False, "uirevision": "kept"}}
    summary = f"With two features the best fit is a plane. {sample_note(data)} Drag, or use the arrow keys, to turn it."
    return chart("The fitted plane", summary, plotted, 340)
