from linreg_ui.lab.experiment import run_experiment
from linreg_ui.lessons.book import open_query
from linreg_ui.state import links
from linreg_ui.visit import Visit


def experiment_of(query):
    opened = links.from_query(links.parse(query))
    assert not opened.notices
    return run_experiment(opened.settings, opened.upload)


def visit_of(query="", file=None, name="table.csv", **changes):
    visit = Visit(open_query(links.parse(query)))
    assert visit.screen
    if file is not None:
        give(visit, file, name)
    if changes:
        change(visit, **changes)
    return visit


def give(visit, file, name="table.csv"):
    visit.take_file(name, file.encode() if isinstance(file, str) else file)
    return visit.screen


def change(visit, **values):
    visit.change(**values)
    return visit.screen


def gesture(visit, **report):
    """As the player would send it, from the stage that is showing."""
    message = visit.message()
    number = message["receipt"][1] + 1 if message["receipt"] else 1
    visit.hear({"sender": "test", "gestures": [{"number": number, "on": message["moment"]["on"], **report}]})
    return visit.screen
