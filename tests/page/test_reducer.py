"""Two promises, for any order of events: nothing entered is lost, and nothing lingers."""

from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from linreg_core.data.design import Edit
from linreg_ui.lab.results import closed_form_parameters
from linreg_ui.state import events, links, scenario
from linreg_ui.state.changes import PREFERENCES
from linreg_ui.state.reducer import data_key, reduce
from linreg_ui.state.settings import RunSpec, Settings, defaults
from linreg_ui.state.upload import PASTED
from tests.page.opening import change, gesture, give, visit_of

A, B, BAD = "x,y\n1,2\n2,5\n3,7\n4,8\n", "x,y\n2,1\n4,2\n6,3\n8,4.5\n", "my private diary\n"
FILES = {"a.csv": A, "b.csv": B, PASTED: "u;v\n1,5;2\n2,5;5\n3,5;6\n", "private.txt": BAD}
CHANGES = [
    {"lr": 0.02}, {"lr": None}, {"steps": 40}, {"noise": 2.0}, {"seed": 5}, {"logx": True}, {"degree": 2},
    {"scaling": "centred"}, {"scaling": "standardised"}, {"start": (1.0, 2.0)}, {"optimizer": "adam"}, {"ridge": 0.5},
    {"decimal": "comma"}, {"header": 9}, {"tab": "data"}, {"x": (), "origin": True},
]  # fmt: skip
ENTERED = ("edits", "start", "lr", "pin", "steps", "noise", "ridge", "optimizer")


def work(settings):
    return replace(settings, step=None, auto=(), **{name: getattr(Settings, name) for name in PREFERENCES})


class Visiting(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.visit, self.left = visit_of("steps=30"), {}

    @property
    def state(self):
        assert self.visit.screen
        return self.visit.state

    def act(self, event):
        """The reducer is pure, and whatever it changes can be undone and redone."""
        before = self.state
        assert reduce(before, event) == reduce(before, event)
        if not before.failed and not before.requested.lesson:
            self.left[before.requested.data] = before.requested
        self.visit.dispatch(event)
        after = self.state
        if not before.failed and work(after.requested) != work(before.requested):
            undone = reduce(after, events.Undo())
            assert work(undone.requested) == work(before.requested)
            assert undone.file_of(undone.requested) is not None or before.file_of(before.requested) is None
            assert after.failed or work(reduce(undone, events.Redo()).requested) == work(after.requested)
        return before, after

    @rule(values=st.sampled_from(CHANGES))
    def change(self, values):
        before, after = self.act(events.Change(values))
        swept = [
            name
            for name in ENTERED
            if name not in values and getattr(before.requested, name) != getattr(after.requested, name)
        ]
        assert not swept or after.notices, swept
        if data_key(before.requested) != data_key(after.requested):
            assert all(edit.point is None for edit in after.requested.edits)

    @rule(row=st.integers(-1, 1), point=st.sampled_from([None, (1.0, 9.0)]))
    def edit(self, row, point):
        before, after = self.act(events.EditRow(Edit(row, point), data_key(self.state.shown)))
        if data_key(before.requested) != data_key(before.shown):
            assert after.requested == before.requested

    @rule()
    def pin(self):
        self.act(events.Pin(RunSpec(0.05, 20), data_key(self.state.shown)))

    @rule(data=st.sampled_from(["line", "many", "tips", "file"]))
    def switch(self, data):
        before, after = self.act(events.Change({"data": data}))
        if data in self.left and data != before.requested.data and not before.requested.lesson:
            assert work(after.requested) == work(self.left[data])
            assert not after.failed

    @rule(name=st.sampled_from(list(FILES)))
    def upload(self, name):
        before, after = self.act(events.TakeFile(links.Upload(name, FILES[name].encode())))
        if before.requested.digest != after.requested.digest:
            assert work(after.requested) == replace(defaults("file"), file=name, digest=after.requested.digest)
            assert after.failed == (name == "private.txt")

    @rule(event=st.sampled_from([events.Undo(), events.Redo(), events.GiveUp()]))
    def go_back_or_forth(self, event):
        self.visit.dispatch(event)

    @precondition(lambda self: self.visit.state.file_of(self.visit.requested))
    @rule()
    def remove_file(self):
        digest = self.state.requested.digest
        self.visit.dispatch(events.RemoveFile())
        assert digest not in repr(self.state) + repr([file.digest for file in self.state.files])
        self.left = {data: old for data, old in self.left.items() if old.digest != digest}

    @precondition(lambda self: not self.visit.state.failed and not self.visit.requested.lesson)
    @rule()
    def visit_a_lesson(self):
        before, _ = self.act(links.Opened(Settings(lesson="scaling", steps=20)))
        self.visit.dispatch(events.LeaveLesson())
        assert work(self.state.requested) == work(before.requested)

    @invariant()
    def what_is_exported_is_what_is_shown(self):
        state, shown = self.state, self.visit.shown
        if not state.failed and not state.requested.lesson:
            self.left[state.requested.data] = state.requested
        saved = scenario.load(scenario.save(shown.settings, shown.upload))
        assert (saved.upload and saved.upload.digest) == shown.settings.digest
        assert state.failed or all(file.name != "private.txt" for file in state.files)


TestVisiting = Visiting.TestCase
TestVisiting.settings = settings(settings.get_profile("quick"), stateful_step_count=20)


def test_a_file_that_was_replaced_can_be_uploaded_again():
    visit = visit_of(file=A, name="a.csv")
    give(visit, B, "b.csv")
    gesture(visit, undo=True)
    assert (visit.shown.settings.file, give(visit, A, "a.csv").trouble) == ("a.csv", None)


def test_a_pasted_table_inherits_nothing_from_the_one_that_a_link_waits_for():
    visit = visit_of(
        f"data=file&file={PASTED}&digest=abc&edits=0_1_99&decimal=comma&logx=1&seed=3", file=B, name=PASTED
    )
    assert (visit.screen.notices, visit.requested.seed) == ((), 0)
    assert closed_form_parameters(visit.shown)[1] == closed_form_parameters(visit_of(file=B).shown)[1]


def test_a_header_row_does_not_carry_into_the_next_sheet():
    state = replace(visit_of().state, requested=Settings(data="file", sheet="One", header=3, decimal="comma", y="a"))
    assert reduce(state, events.Change({"sheet": "Two"})).requested == Settings(data="file", sheet="Two")


def test_the_start_stays_the_same_line_under_another_scaling():
    visit = visit_of("centre=3&spread=2&start=1_-2&pin=lr_0.01~steps_9~start_5_1&steps=9")
    shown = change(visit, scaling="standardised").shown
    starts = [shown.objective.scaling.to_original(trace.path[0]).round(9).tolist() for trace in shown.traces]
    assert (starts, "run again" in visit.screen.notices[0]) == ([[1, -2], [5, 1]], True)
    assert change(visit, scaling="raw").shown.settings.start == (1, -2)


def test_a_point_added_during_a_restart_waits_for_its_own_data():
    before = visit_of(file=A, name="a.csv")
    after = visit_of(links.sealed(before.query()))
    after.hear({"sender": "a", "gestures": [{"number": 1, "on": before.message()["moment"]["on"], "edit": "-1_5_9"}]})
    assert (after.screen.needs_file, after.shown.settings.edits) == (True, ())
    assert len(give(after, A, "a.csv").shown.objective.y) == 5
