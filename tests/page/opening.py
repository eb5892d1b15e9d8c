from linreg_ui.lab.experiment import run_experiment
from linreg_ui.lab.workbench import Workbench
from linreg_ui.state import links
from linreg_ui.visit import Visit


def experiment_of(query):
    opened = links.from_query(links.parse(query))
    assert not opened.notices
    return run_experiment(opened.settings, opened.upload)


def visit_of(query="", file=None, name="table.csv", **changes):
    visit = Visit(links.parse(query), Workbench())
    visit.refresh()
    if file is not None:
        visit.take_file(name, file.encode() if isinstance(file, str) else file)
        visit.refresh()
    if changes:
        visit.change(**changes)
        visit.refresh()
    return visit
