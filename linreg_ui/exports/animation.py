"""The run as a GIF: the path on the contours, beside the fit."""

import copy
import io

import numpy as np
from PIL import Image

from linreg_core.arrays import Array
from linreg_ui.exports.sketch import ZOOM, Sketch, write
from linreg_ui.figures.stage import fit_panel
from linreg_ui.figures.style import Json
from linreg_ui.figures.surface import SurfaceView
from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.workbench import Workbench
from linreg_ui.player.pacing import timetable
from linreg_ui.player.payload import view_of
from linreg_ui.words import PIN_LETTERS, describe_run, number, short

WIDTH, HEIGHT, PLOT, TOP, LEFTS = 880, 440, (360, 320), 72, (64, 500)
FRAMES_PER_SECOND = 10


def _fit_points(fit: Json, theta: Array) -> Array:
    x, rows = (fit["grid"], fit["gridRows"]) if "grid" in fit else (fit["x"], fit["rows"])
    return np.column_stack([x, rows @ theta])


def _backgrounds(experiment: Experiment, view: SurfaceView, fit: Json) -> tuple[Sketch, Sketch]:
    settings, optimum = experiment.settings, experiment.objective.optimum
    starts = view.place(np.array([trace.path[0] for trace in experiment.traces]))
    box = [[min(low, *along), max(high, *along)] for (low, high), along in zip(view.box, starts.T, strict=True)]
    surface = Sketch(*PLOT, box, equal=not (settings.stretch or view.is_parabola))
    for trace in view.figure["data"]:
        points = np.column_stack([trace["x"], trace["y"]])
        if "fill" in trace:
            surface.region(points, "contour", 0.03)
        surface.line(points, "contour", 1, 0.45)
    surface.dots(starts[:1], "descent", 7, hollow=True)

    data = Sketch(*PLOT, fit["box"])
    if "grid" in fit:
        points = np.column_stack([fit["x"], fit["y"]])
        data.dots(points[~fit["held"]], "points", 2.5)
        data.dots(points[fit["held"]], "points", 2.5, hollow=True)
    else:
        data.line(np.array(fit["box"]).T, "points", 1)
    if not settings.hide:
        surface.star(view.place(optimum), "closed", "closed form")
        if "grid" in fit:
            data.line(_fit_points(fit, optimum), "closed", 1.8, dashed=True)
        else:
            data.dots(_fit_points(fit, optimum), "closed", 1.2)
    return surface, data


def gif(experiment: Experiment) -> bytes:
    view, fit = view_of(experiment, Workbench()), fit_panel(experiment.terrain)
    backgrounds, design = _backgrounds(experiment, view, fit), experiment.study.design
    page = Image.new("RGB", (WIDTH * ZOOM, HEIGHT * ZOOM), "white")
    target = short(design.target.label)
    fit_titles = (short(design.names[0]), target) if "grid" in fit else (f"actual {target}", "predicted")
    for sketch, left, titles in zip(backgrounds, LEFTS, (view.titles, fit_titles), strict=True):
        sketch.label_axes(page, left, TOP, titles)
    write(page, LEFTS[0], 24, describe_run(experiment.trace.spec), "ink", "lm", 16)

    key = [("descent", "descent"), *([("closed form", "closed")] * (not experiment.settings.hide))]
    for place, (name, colour) in enumerate(key):
        write(page, WIDTH - 20 - 62 * place, TOP - 12, name, colour, "rm")

    runs = list(zip(experiment.traces, experiment.ticks_per_step, strict=True))
    seconds, ticks = timetable(max(trace.steps[-1] * pace for trace, pace in runs))
    frames = []
    for tick in np.interp(np.linspace(0, seconds[-1], round(seconds[-1] * FRAMES_PER_SECOND) + 1), seconds, ticks):
        frame, (surface, data) = page.copy(), map(copy.copy, backgrounds)
        surface.image, data.image = surface.image.copy(), data.image.copy()
        for place, (trace, pace) in reversed(list(enumerate(runs))):
            row = int(np.searchsorted(trace.steps, tick / pace + 1e-6, "right")) - 1
            colour, path = f"pin{place - 1}" if place else "descent", view.place(trace.path[: row + 1])
            surface.line(path, colour, 2.5)
            surface.dots(path[-1], colour, 5)
            if place:
                x, y = surface.pixels(path[-1])[0] / ZOOM
                write(surface.image, x - 12, y - 10, PIN_LETTERS[place - 1], colour)
            if not place and experiment.settings.residuals != "off":
                for x, actual, guess in np.column_stack([fit["x"], fit["y"], fit["rows"] @ trace.path[row]])[
                    ~fit["held"]
                ]:
                    data.line(np.array([[x, actual], [x, guess]]), colour, 0.5, 0.5)
            if "grid" in fit:
                data.line(_fit_points(fit, trace.path[row]), colour, 1.5 if place else 3)
            elif not place:
                data.dots(_fit_points(fit, trace.path[row]), colour, 2)
        for sketch, left in zip((surface, data), LEFTS, strict=True):
            frame.paste(sketch.image, (left * ZOOM, TOP * ZOOM))
        progress = f"step {experiment.trace.steps[row]:,}, MSE {number(experiment.mse(experiment.trace.path[row]))}"
        write(frame, LEFTS[1], 24, progress, "descent", "lm", 16)
        frames.append(frame.reduce(ZOOM))

    # One palette for all frames keeps colours from flickering.
    palette = frames[len(frames) // 3].quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    buffer = io.BytesIO()
    first.save(
        buffer,
        "GIF",
        save_all=True,
        append_images=rest,
        loop=0,
        duration=[1000 // FRAMES_PER_SECOND] * len(rest) + [1500],
    )
    return buffer.getvalue()
