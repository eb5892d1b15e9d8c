"""The plots in three dimensions: the bowl, and the plane fitted to two features."""

import numpy as np

from linreg_core.arrays import Array
from linreg_ui.figures.style import Json, axis, chart, padded
from linreg_ui.figures.surface import SurfaceView, loss_name
from linreg_ui.lab.experiment import Experiment
from linreg_ui.words import PIN_LETTERS, number

TURNING = "Drag, or use the arrow keys, to turn it."


def _scene(traces: list[Json], titles: list[str], facing: Array) -> Json:
    axes = [axis(title, showbackground=False, showspikes=False, nticks=6) for title in titles]
    for each in axes:
        del each["title"]["standoff"]
    x, y = 1.9 * facing / np.hypot(*facing)
    scene = {
        "xaxis": axes[0], "yaxis": axes[1], "zaxis": axes[2], "dragmode": "turntable",
        "aspectmode": "manual", "aspectratio": {"x": 1, "y": 1, "z": 0.7},
        "camera": {"eye": {"x": x, "y": y, "z": 1.0}, "center": {"x": 0, "y": 0, "z": -0.14}},
    }  # fmt: skip
    return {"data": traces, "layout": {"scene": scene, "showlegend": False, "uirevision": "kept"}}


def _sheet(x: Array, y: Array, z: Array, colour: str, opacity: float) -> Json:
    return {
        "type": "surface", "x": x, "y": y, "z": z, "opacity": opacity, "showscale": False, "hoverinfo": "skip",
        "colorscale": [[0, f"@{colour}"], [1, f"@{colour}"]], "lighting": {"ambient": 0.85, "diffuse": 0.4},
        "contours": {name: {"highlight": False} for name in "xyz"},
    }  # fmt: skip


def _marks(points: Array, colour: str, mode: str, size: float = 3, **more: object) -> Json:
    return {
        "type": "scatter3d", "mode": mode, "x": points[:, 0], "y": points[:, 1], "z": points[:, 2],
        "marker": {"color": f"@{colour}", "size": size}, "line": {"color": f"@{colour}", "width": 5},
        "textfont": {"color": f"@{colour}", "size": 13}, "hoverinfo": "x+y+z", **more,
    }  # fmt: skip


def bowl(experiment: Experiment, view: SurfaceView) -> Json:
    plane, objective = view.plane, experiment.objective
    lowest, reach = objective.loss.minimum, float(np.ptp(view.box, axis=1).max())
    starts = plane.project(np.array([trace.path[0] for trace in experiment.traces]))
    rim = 1.25 * float(plane.excess(starts).max()) or 1.0
    # Built from exact contours, since a square grid breaks up in a narrow valley.
    rings = plane.contours(rim * np.linspace(1e-4, 1, 25) ** 2, longest=2 * reach, points=73)
    traces = [_sheet(rings[..., 0], rings[..., 1], lowest + plane.excess(rings), "contour", 0.35)]
    lifted = np.dstack([rings, lowest + plane.excess(rings)])[4::4]
    hoops = np.concatenate([lifted, np.full((len(lifted), 1, 3), np.nan)], axis=1).reshape(-1, 3)
    traces.append(_marks(hoops, "contour", "lines", line={"color": "@contour", "width": 1.5}, hoverinfo="skip"))
    for place, trace in enumerate(experiment.traces):
        points = plane.project(trace.path)
        path = np.column_stack([points, lowest + plane.excess(points)])
        path = path[: int(np.argmax(np.append(path[:, 2] > lowest + 3 * rim, True)))]
        colour, name = (f"pin{place - 1}", PIN_LETTERS[place - 1]) if place else ("descent", "start")
        traces += [_marks(path, colour, "lines+markers", 2.5), _marks(path[:1], colour, "markers+text", 5, text=[name])]
    traces.append(
        _marks(
            np.array([[*plane.centre, lowest]]),
            "closed",
            "markers+text",
            6,
            text=["closed form"],
            textposition="bottom center",
        )
    )
    shadow = " The path is descent's shadow on this slice." if len(objective.optimum) > 2 else ""
    summary = f"The contours, lifted: height is the loss, which is lowest at {number(lowest)}.{shadow} {TURNING}"
    return chart("The bowl", summary, _scene(traces, [*view.titles, loss_name(objective)], np.array([0.6, -0.8])), 480)


def fitted_plane(experiment: Experiment) -> Json:
    study, objective = experiment.study, experiment.objective
    design = study.design
    points = np.column_stack([design.X[study.drawn], design.y[study.drawn]])
    first, second = np.meshgrid(padded(points[:, 0]), padded(points[:, 1]))
    models = {"closed": objective.best, "descent": objective.scaling.model(experiment.trace.path[-1])}
    if experiment.trace.status in ("converged", "diverged"):
        del models["descent"]
    traces = [_marks(points, "points", "markers", 2.5)] + [
        _sheet(first, second, model.intercept + model.coef[0] * first + model.coef[1] * second, colour, 0.4)
        for colour, model in models.items()
    ]
    downhill = np.where(objective.best.coef > 0, -1.0, 1.0)  # from there the plane shows its face
    also = " Descent's last step is the orange one." * (len(models) > 1)
    summary = (
        f"With two features the fit is a plane, here the closed form's in blue.{also} {study.sample_note} {TURNING}"
    )
    return chart("The fitted plane", summary, _scene(traces, [*design.names, design.target.label], downhill), 480)
