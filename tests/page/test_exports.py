import contextlib
import csv
import io
import re
import subprocess
import sys
import zipfile

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import linregress

from linreg_core.optimizers import OPTIMIZERS
from linreg_ui.exports import code, spreadsheets
from linreg_ui.lab.results import closed_form_parameters, scores
from linreg_ui.lab.rounding import magnifies_rounding
from tests.page.opening import experiment_of, visit_of
from tests.page.test_mathematics import mixed_query
from tests.references import one_feature, textbook_descent

NAMES = ['"""\'); import os #', "=cmd|' /C calc'!A0", "</script><b>é", "@y"]


def uploaded(rows=40):
    rng, text = np.random.default_rng(0), io.StringIO()
    body = [[*rng.normal(5, 2, 2), rng.choice(["+a", "b", "c"]), rng.normal()] for _ in range(rows)]
    csv.writer(text).writerows([NAMES, *body])
    visit = visit_of(file=text.getvalue())
    assert visit.shown.data.x == tuple(NAMES[:3])
    return visit.shown


def on_screen(experiment):
    data, objective, trace = experiment.data, experiment.objective, experiment.trace
    ends = [(run.path[-1], run.excess[-1]) for run in experiment.traces]
    if experiment.paused_step:
        place = trace.steps.tolist().index(experiment.paused_step)
        ends.insert(0, (trace.path[place], trace.excess[place]))
    models = [(closed_form_parameters(experiment), 0), *((objective.scaling.to_original(t), e) for t, e in ends)]
    numbers = []
    for parameters, excess in models:
        numbers += [*parameters, objective.minimum + excess]
        for score in scores(data, tuple(parameters)).values():
            numbers += [score.mse, score.rmse, score.mae, score.r_squared]
    return [value for value in numbers if not np.isnan(value)]  # one test row has no R²


def printed(output):
    return [float(text) for text in re.findall(r"(?::|MSE|MAE|R2) (-?\d[\d.e+-]*)(?=,|\n)", output)]


def output_of(sources):
    output, names = io.StringIO(), {}
    with contextlib.redirect_stdout(output):
        for source in sources:
            exec(source, names)
    return output.getvalue()


def run_cells(sources):
    return printed(output_of(sources))


def notebook_cells(experiment):
    book = nbformat.reads(code.notebook(experiment).decode(), as_version=4)
    nbformat.validate(book)
    return [cell.source for cell in book.cells if cell.cell_type == "code"]


def assert_script_agrees(experiment, rtol=1e-7):
    assert_allclose(run_cells([code.script(experiment).decode()]), on_screen(experiment), rtol=rtol, atol=1e-10)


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
    assert_allclose(run_cells([code.script(experiment).decode()]), on_screen(experiment), rtol=1e-7)
    assert_allclose(run_cells(notebook_cells(experiment)), on_screen(experiment), rtol=1e-7)


@pytest.mark.parametrize("seed", range(80))
def test_the_script_agrees_for_any_mix_of_settings(seed):
    extra = "&step=5&pin=lr_0.001~steps_20~optimizer_nesterov~momentum_0.5~batch_2" * (seed % 3 == 0)
    assert_script_agrees(experiment_of(f"{mixed_query(seed, OPTIMIZERS)}&steps=300{extra}"))


@pytest.mark.parametrize(
    "query",
    [
        "optimizer=rmsprop&steps=3000",
        "optimizer=adam&steps=200&centre=2015&degree=4&spread=4&loss=huber&delta=0.4&scaling=centred",
        "optimizer=adam&steps=5000&lr=0.3&data=iris&ridge=0.1&loss=half_mse",
        "optimizer=adam&steps=4000&data=iris&loss=huber&lr=0.1",
        "optimizer=rmsprop&steps=2000&data=iris&lasso=0.01&origin=1",
    ],
)
def test_a_run_that_jitters_is_reproduced_too(query):
    experiment = experiment_of(query)
    assert magnifies_rounding(experiment.objective, experiment.trace)
    assert_script_agrees(experiment)


@pytest.mark.parametrize(
    ("query", "copied"),
    [
        ("centre=2015&spread=3&degree=6&scaling=standardised", False),
        ("data=many&duplicate=1&scales=100", False),
        ("x=&loss=mae", False),
        ("data=iris&degree=15", True),
        ("centre=1e9&degree=2&origin=1", False),
        ("data=iris&degree=15&origin=1", True),
        ("loss=huber", True),
    ],
)
def test_the_optimum_is_computed_where_numpy_can_and_else_said_to_be_copied(query, copied):
    experiment = experiment_of(f"{query}&steps=5")
    assert (b"copied from" in code.script(experiment)) == copied
    assert_script_agrees(experiment, rtol=1e-5)


@pytest.mark.parametrize("seed", range(40))
def test_the_short_code_ends_where_the_run_does(seed):
    experiment, names = experiment_of(f"{mixed_query(seed, OPTIMIZERS)}&steps=12"), {}
    exec(code.short_code(experiment), names)
    assert_allclose(names["theta"], experiment.trace.path[-1], rtol=1e-6, atol=1e-7)


def test_the_short_code_is_a_dozen_lines_and_reads_large_data_from_its_export(tmp_path, monkeypatch):
    assert len([line for line in code.short_code(experiment_of("")).splitlines() if line]) == 12
    experiment, names = experiment_of("rows=3000&test=0.2&steps=9"), {}
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_bytes(spreadsheets.data(experiment))
    exec(code.short_code(experiment), names)
    assert len(code.short_code(experiment)) < 1000
    assert_allclose(names["theta"], experiment.trace.path[-1])


def test_pinned_runs_are_named_in_every_export():
    experiment = experiment_of("pin=lr_0.02~steps_9~optimizer_adam")
    assert "Pinned run A, after 9 steps" in output_of(notebook_cells(experiment))
    for build in (code.script, code.notebook, spreadsheets.predictions, spreadsheets.coefficients, spreadsheets.path):
        assert b"A: Adam, rate 0.02" in build(experiment)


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


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ", ":"])
@pytest.mark.parametrize("name", ["a;=1+1;", "a,=1+1,", "a\t=1+1", "a|@SUM(1)|", "a =1+1", 'a;"+1', "a:-A1:", "a\n=1"])
def test_a_name_is_no_formula_under_any_separator(name, separator):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([[name, "b", "y"], *([i, i % 3, i * i] for i in range(9))])
    experiment = visit_of(file=text.getvalue(), separator="comma").shown
    assert len(experiment.data.x) == 2
    for build in spreadsheets.TABLES.values():
        cells = [cell.strip('" ') for cell in re.split(f"[{separator}\n]", build(experiment).decode("utf-8-sig"))]
        assert [cell for cell in cells if re.match(r"[=+@]|-\D", cell)] == []


def test_ordinary_names_are_left_alone():
    names = ["sex = Male", "(year − 2015)²", "(x + 3)²", "CO2-equivalent", "a: b"]
    assert [spreadsheets.inert(name) for name in names] == names


def test_coefficients_carry_t_and_p_only_for_least_squares():
    head, _, slope = read_csv(spreadsheets.coefficients(experiment_of("rows=8&noise=3")))
    design = experiment_of("rows=8&noise=3").data.design
    fit = linregress(design.X[:, 0], design.y)
    assert_allclose([float(slope[head.index(name)]) for name in "tp"], [fit.slope / fit.stderr, fit.pvalue])
    for query in ("loss=mae", "lasso=0.1"):
        assert read_csv(spreadsheets.coefficients(experiment_of(query)))[0] == [
            "parameter",
            "optimum",
            "descent",
            "true",
        ]
