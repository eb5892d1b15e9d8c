import contextlib
import csv
import io
import json
import re
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from linreg_core.optimizers import OPTIMIZERS
from linreg_ui.exports import animation, code, replay, spreadsheets
from linreg_ui.lab.results import closed_form_parameters, descent_parameters, scores
from tests.page.opening import experiment_of, visit_of
from tests.references import one_feature, textbook_descent

NAMES = ['"""\'); import os #', "=cmd|' /C calc'!A0", "</script><b>é", "@y"]


def uploaded(rows=40):
    rng, text = np.random.default_rng(0), io.StringIO()
    body = [[*rng.normal(5, 2, 2), rng.choice(["+a", "b", "c"]), rng.normal()] for _ in range(rows)]
    csv.writer(text).writerows([NAMES, *body])
    visit = visit_of(file=text.getvalue())
    assert visit.shown.study.x == tuple(NAMES[:3])
    return visit.shown


def on_screen(experiment):
    numbers = []
    for parameters, theta in [
        (closed_form_parameters(experiment), experiment.objective.optimum),
        (descent_parameters(experiment), experiment.trace.path[-1]),
    ]:
        numbers += list(parameters)
        for score in scores(experiment.terrain, theta).values():
            numbers += [score.mse, score.rmse, score.r_squared]
    return numbers


def printed(output):
    return [float(text) for text in re.findall(r"(?::|MSE|R2) (-?\d[\d.e+-]*)(?=,|\n)", output)]


def run_cells(sources):
    output, names = io.StringIO(), {}
    with contextlib.redirect_stdout(output):
        for source in sources:
            exec(source, names)
    return printed(output.getvalue())


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    "query",
    [
        "",
        "data=iris&batch=7&decay=0.01&ridge=0.1&loss=half_mse&start=1_2_3_4&seed=5",
        "data=gapminder&degree=2&logy=1&origin=1&ridge=0.01",
        "data=many&duplicate=1&scaling=centred&test=0",
        "edits=3~-1_2_0&lr=0.9",
    ],
)
def test_script_and_notebook_print_the_numbers_on_screen(optimizer, query):
    experiment = experiment_of(f"{query}&optimizer={optimizer}&steps=40")
    cells = [cell["source"] for cell in json.loads(code.notebook(experiment))["cells"] if cell["cell_type"] == "code"]
    assert_allclose(run_cells([code.script(experiment).decode()]), on_screen(experiment), rtol=1e-7)
    assert_allclose(run_cells(cells), on_screen(experiment), rtol=1e-7)


@pytest.mark.parametrize("rows", [40, 6000])
def test_the_script_runs_by_itself_on_uploaded_data(rows, tmp_path):
    experiment = uploaded(rows)
    if code.fits_inline(experiment):
        (tmp_path / "descent.py").write_bytes(code.script(experiment))
    else:
        zipfile.ZipFile(io.BytesIO(code.script(experiment))).extractall(tmp_path)
    output = subprocess.check_output([sys.executable, "descent.py"], cwd=tmp_path, text=True)
    assert_allclose(printed(output), on_screen(experiment), rtol=1e-7)


def read_csv(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize("name", spreadsheets.TABLES)
def test_no_csv_cell_is_a_formula(name):
    cells = [cell for row in read_csv(spreadsheets.TABLES[name](uploaded())) for cell in row]
    assert all(re.fullmatch(r"-[\d.e-]+", cell) for cell in cells if cell.startswith(("=", "+", "-", "@")))
    assert any(cell.startswith("'") for cell in cells)


def test_csv_files_hold_every_row_and_step_exactly():
    experiment, (x, y) = experiment_of("data=one-feature"), one_feature()
    table = {name: np.array(read_csv(build(experiment))[1:]) for name, build in spreadsheets.TABLES.items()}
    assert (table["data"][:, 2:].astype(float) == np.column_stack([x, y])).all()
    assert_allclose(table["path"][:, 1:3].astype(float), textbook_descent(x, y, 0.1, 1000, half=True), atol=1e-12)
    assert_allclose(table["predictions"][:, 3].astype(float), np.polyval(np.polyfit(x, y, 1), x))
    assert_allclose(table["coefficients"][:, 1].astype(float), [2.992060913877, 1.987349264972])


@pytest.mark.parametrize(
    "query", ["steps=9&residuals=lines", "lr=3&pin=lr_0.1~steps_9&steps=9", "data=iris&steps=9", "origin=1&steps=9"]
)
def test_the_gif_moves(query):
    image = Image.open(io.BytesIO(animation.gif(experiment_of(query))))
    first = np.array(image.convert("RGB"))
    image.seek(image.n_frames - 1)
    assert image.n_frames >= 8
    assert (np.array(image.convert("RGB")) != first)[100:].any()


def test_names_never_appear_as_markup_in_the_offline_page():
    assert b"<b>\xc3\xa9" not in replay.page(uploaded())
