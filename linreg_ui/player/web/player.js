/**
 * @import { Wish } from "./draft.js"
 * @import { Gesture, Moment, Parts, Run, Vector, View } from "./types.js"
 */
import { nextStep } from "./arithmetic.js";
import { BOWL_NOTE, bowlPicture } from "./bowl-picture.js";
import { Clock } from "./clock.js";
import { attachControls } from "./controls.js";
import { mark, part, write } from "./dom.js";
import { Draft } from "./draft.js";
import { PointEditor } from "./editor.js";
import { fitPicture } from "./fit-picture.js";
import { closeDefinition } from "./glossary.js";
import { StartHandles } from "./handles.js";
import { landmarks, mapPicture } from "./map-picture.js";
import { markup } from "./markup.js";
import { format } from "./numbers.js";
import { Plot } from "./plot.js";
import { MapPointer } from "./pointer.js";
import { lossPicture, weightsPicture } from "./progress-pictures.js";
import { RateControl } from "./rate.js";
import { Readout, shownNumbers } from "./readout.js";
import { locate } from "./runs.js";
import { showPlayhead, showSwitches, showVerdict, whyWithheld } from "./status.js";
import { applyTheme } from "./theme.js";

const REST_MS = 150;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** The stage. It draws what Python computed, and reports what the viewer did. */
export class Player {
  clock = new Clock();
  #draft = new Draft();
  /** The viewer stopped the playhead, so a new run does not set it going. */
  #held = false;
  /** A race was opened at its start, so its result waits until it has been played. */
  #suspense = false;
  /** @type {Run[]} What is drawn, the current run first. */
  #runs = [];
  /** @type {Vector[]} */
  #tried = [];
  #played = "";
  /** @type {string | undefined | null} */
  #cue = null;
  #editedAt = -Infinity;
  #restingUntil = 0;
  #frame = 0;
  #lastTime = 0;
  #listening = new AbortController();

  /**
   * @param {HTMLElement} host
   * @param {Parts} parts
   * @param {Moment} moment
   * @param {(gesture: Gesture) => void} [report] Absent in an exported page, where no Python listens.
   * @param {{guest?: boolean}} [options] A guest shares its page, as in a notebook: no tabs, and keys only when focused.
   */
  constructor(host, parts, moment, report, { guest = false } = {}) {
    this.parts = parts;
    this.moment = moment;
    this.view = moment.view;
    this.report = report;
    const root = document.createElement("div");
    this.root = Object.assign(root, { player: this });
    const className = `lp-player${report ? "" : " lp-offline"}${guest || !report ? " lp-alone" : ""}`;
    Object.assign(root, { className, innerHTML: markup(moment.tabs), tabIndex: -1 });
    root.dataset.testid = "player";
    host.classList.add("lp-host");
    host.replaceChildren(root);

    const [map, fit, loss, weights] = ["map", "fit", "loss", "weights"].map((name) => new Plot(part(root, name)));
    this.plots = { map, fit, loss, weights };
    this.readout = new Readout(part(root, "readout"), (run) => this.send({ unpin: run.spelled }));
    this.rate = new RateControl(
      part(root, "rate"),
      (lr, done) => this.#ask({ lr }, done),
      (rate) => {
        this.send({ rate });
        this.rest();
      },
    );
    this.rate.typed.readOnly = !report;
    const situation = () => ({ parts: this.parts, start: this.#draft.asked.start ?? this.moment.runs[0].path[0] });
    this.handles = new StartHandles(map, fit, situation, (start, done) => this.#ask({ start }, done));
    this.pointer = new MapPointer(
      map,
      () => this.#inBowl,
      (byKey) => this.#pointed(byKey),
    );
    this.editor = new PointEditor(
      fit,
      () => ({ fit: this.parts.fit, moment: this.moment }),
      (gesture) => this.#edited(gesture),
    );
    const { signal } = this.#listening;
    attachControls(this, guest, signal);
    this.update(parts, moment, true);
    this.resizing = new ResizeObserver(() => this.layOut());
    for (const { area } of [map, fit, loss]) this.resizing.observe(area);
    document.fonts.addEventListener("loadingdone", () => this.layOut(), { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.layOut(), { signal });
  }

  get #inBowl() {
    return this.view.bowl && this.view.rings && !this.parts.map.parabola;
  }

  /** The run has played to its end, and the viewer did not stop it there. */
  get #finished() {
    return this.clock.tick >= this.clock.end && !this.#held;
  }

  /** While points are being moved, the finished fit is what should follow them. */
  get #editing() {
    return this.editor.open || this.editor.dragging || performance.now() - this.#editedAt < 2000;
  }

  /** Whether the runs' outcomes are being withheld. */
  get #secret() {
    return this.view.hide || this.#suspense || Boolean(this.moment.staging.waiting);
  }

  /**
   * @param {Parts} parts
   * @param {Moment} moment
   * @param {boolean} current Python has heard every gesture so far.
   */
  update(parts, moment, current) {
    const { clock } = this;
    const newScene = parts.scene !== this.parts.scene;
    const refused = String(moment.refusal) !== String(this.moment.refusal) && moment.refusal;
    const finished = this.#finished;
    this.parts = parts;
    this.moment = moment;
    if (current) {
      this.view = moment.view;
      this.#restingUntil = 0;
    }
    this.#draft.settle(current, newScene, parts.scene.optimum.length);
    this.#choose();

    const runs = moment.runs.map((run) => [run.spelled, run.pace]);
    const programme = JSON.stringify([parts.scene.id, runs, moment.staging.waiting]);
    const newCue = moment.cue !== this.#cue;
    const newRuns = programme !== this.#played && current && !this.#draft.dragging;
    if (newCue || newRuns) this.#played = programme;
    if (newCue) this.#takeCue();
    else if (newRuns && !this.#held && !this.#editing) this.#replay();
    else if (finished && !moment.staging.waiting) clock.tick = clock.end;

    if (newScene || newCue) this.#tried = [];
    const [start] = moment.runs[0].path;
    if (!this.view.rings && String(start) !== String(this.#tried.at(-1))) this.#tried.push(start);
    this.layOut();
    if (refused) this.rate.complain(refused[1]);
  }

  /** Other data or another lesson has opened, so the playhead goes where Python says. */
  #takeCue() {
    const { cue, view, runs } = this.moment;
    this.#cue = cue;
    this.#held = view.step !== null;
    this.#suspense = view.step === 0 && runs.length > 1;
    this.clock.jump(view.step ?? 0);
    this.editor.close();
    closeDefinition();
    if (!this.#held) this.#replay();
  }

  #replay() {
    const { clock } = this;
    const { waiting } = this.moment.staging;
    clock.jump(calm.matches && !waiting ? Infinity : 0);
    clock.playing = !calm.matches && !waiting;
    if (clock.tick) this.#ended();
    else if (this.view.step !== null) this.setView({ step: null });
  }

  #ended() {
    if (this.moment.staging.report_end) this.setView({ step: Math.ceil(this.clock.end) });
  }

  /** Settle which path is drawn: the one asked for if Python has sent it ahead, else the last confirmed. */
  #choose() {
    const [confirmed, ...pinned] = this.moment.runs;
    const asked = this.#draft.run(this.moment, this.parts);
    this.#runs = [asked ?? confirmed, ...pinned];
    this.clock.follow(this.moment.timetable, this.#runs);
    return Boolean(asked);
  }

  /** @type {(wish: Wish, done: boolean) => void} */
  #ask(wish, done) {
    const [before, finished] = [this.#draft.asked, this.#finished];
    if (!this.#draft.add(wish, done)) return;
    const drawn = this.#choose();
    if (!drawn && !this.report) {
      this.#draft.asked = before; // with no Python to ask, a rate must never be shown over another rate's path
      this.#choose();
    }
    if (finished) this.clock.tick = this.clock.end;
    // What cannot be drawn ahead is asked of Python all through the drag.
    if (done || !drawn) this.send(this.#draft.gesture(wish));
    if (done && this.report) this.rest();
    else if (done && !this.#held) this.#replay();
    this.layOut();
  }

  /** @param {Gesture} [gesture] */
  #edited(gesture) {
    if (gesture) this.send(gesture);
    if (gesture?.edit) {
      if (!this.#held) this.clock.jump(Infinity);
      this.#editedAt = performance.now();
    }
    this.layOut();
  }

  /** The run is about to be replaced, and playing on would only slow the page's work on the answer. */
  rest() {
    this.#restingUntil = performance.now() + REST_MS;
  }

  /** @param {Gesture} gesture */
  send(gesture) {
    this.report?.({ on: this.moment.on, ...gesture });
  }

  /** @param {Partial<View>} changes */
  setView(changes) {
    this.view = { ...this.view, ...changes };
    /** @type {(value: unknown) => string[]} */
    const spelled = (value) => (value === null ? [] : [String(typeof value === "boolean" ? +value : value)]);
    this.send({ set: Object.fromEntries(Object.entries(changes).map(([name, value]) => [name, spelled(value)])) });
    if (changes.tab) this.rest();
    this.layOut();
  }

  play() {
    if (this.moment.staging.waiting) return;
    if (this.clock.tick >= this.clock.end) this.clock.tick = 0;
    [this.clock.playing, this.#held] = [true, false];
    if (this.view.step === null) this.layOut();
    else this.setView({ step: null });
  }

  /**
   * @param {number} [by] Steps to move.
   * @param {boolean} [tell] Python wants to know, for the link and the mathematics.
   */
  pause(by = 0, tell = true) {
    if (this.moment.staging.waiting) return;
    // Python fills in the steps that a long path leaves out. Without it, the playhead skips them.
    if (by && this.report) this.clock.step(by);
    else if (by || this.clock.playing || !tell) this.clock.stop(by);
    this.#held = true;
    if (tell) this.setView({ step: Math.ceil(this.clock.tick - 1e-6) });
    else this.layOut();
  }

  /** @param {boolean} byKey */
  #pointed(byKey) {
    const { scene } = this.parts;
    const theta = this.pointer.pointed(this.parts);
    if (byKey && theta) {
      const { values, mse } = shownNumbers(scene, theta);
      const named = values.slice(0, 4).map((value, index) => `${scene.names[index]} ${format(value, 3)}`);
      write(part(this.root, "pointed"), `${named.join(", ")}: MSE ${format(mse, 3)}`);
    }
    if (!this.#frame) this.#draw();
  }

  /** Bring everything that does not move each frame up to date, then draw. */
  layOut() {
    const { root, parts, moment, view, plots, editor } = this;
    const [run, ...pinned] = this.#runs;
    const scale = view.projector ? Math.max(1, Math.min(innerWidth / 1000, innerHeight / 590)) : 1;
    (root.matches(".lp-alone") ? root : document.documentElement).style.setProperty("--scale", String(scale));
    this.#suspense &&= this.clock.tick < this.clock.end;

    showSwitches(root, view, moment, parts);
    showVerdict(root, run, moment, parts, this.#secret ? whyWithheld(view, moment) : "");
    const { weights } = parts.scene;
    plots.map.caption(
      parts.map,
      this.#inBowl ? BOWL_NOTE : view.rings ? undefined : parts.map.note?.split(/(?<=\.) /)[0],
    );
    const hint = editor.show(Boolean(this.report && parts.fit.ids));
    plots.fit.caption(parts.fit, [parts.fit.note, hint ?? moment.edited].join(" ").trim());
    plots.loss.caption(parts.loss);
    if (weights) plots.weights.caption(weights);
    this.rate.show(
      parts.previews,
      moment.slider,
      this.#draft.asked.lr ?? run.lr,
      view.hide || Boolean(moment.staging.waiting),
    );
    this.readout.show(parts, view.hide, this.#secret, pinned);

    plots.map.locked = this.#draft.dragging;
    plots.fit.locked = editor.dragging;
    const theme = applyTheme(root, parts.scene.palette, scale);
    const mustShow = this.#runs.flatMap((run) => landmarks(parts, run));
    plots.map.show(parts.map, theme, { mustShow, layer: this.#inBowl ? "none" : view.rings ? "all" : "axes" });
    plots.fit.show(parts.fit, theme);
    plots.loss.show(parts.loss, theme);
    if (weights) plots.weights.show(weights, theme);
    this.#draw();
  }

  #draw() {
    const { root, parts, view, plots, clock } = this;
    const runs = this.#runs.map((run) => ({ run, place: locate(run, clock.tick, clock.playing && !calm.matches) }));
    const [{ run, place }] = runs;
    const confirmed = run === this.moment.runs[0];
    const movable = Boolean(this.report || parts.previews.shares) && !this.#inBowl;
    const now = {
      parts,
      runs,
      invites: movable && !this.moment.staging.clicker,
      whole: this.#draft.dragging || (!confirmed && Boolean(this.report)),
      hide: view.hide,
      secret: this.#secret,
      rings: view.rings,
      residuals: view.residuals,
      picked: this.editor.picked?.point,
      pointed: this.pointer.pointed(parts),
      tried: view.rings ? [] : this.#tried,
    };
    plots.map.draw((axes) => (this.#inBowl ? bowlPicture(axes, now, this.pointer.turn) : mapPicture(axes, now)));
    plots.fit.draw((axes) => fitPicture(axes, now));
    plots.loss.draw((axes) => lossPicture(axes, now));
    if (parts.scene.weights) plots.weights.draw((axes) => weightsPicture(axes, now));

    const step = Math.min(Math.floor(clock.tick / run.pace + 1e-6), run.steps[run.steps.length - 1]);
    const shown = clock.playing ? { ...place, known: true } : place;
    this.readout.follow(parts, run, shown);
    this.handles.show(movable, step === 0 && !clock.playing);
    showPlayhead(root, clock, parts);
    const sums = this.moment.staging.waiting
      ? ""
      : nextStep(parts.scene, run, place, plots.map.axes.size[0] > 380 ? 2 : 1);
    write(part(root, "arithmetic"), clock.playing ? "Pause to see the arithmetic of each step." : sums);
    for (const [name, value] of Object.entries({
      step,
      lr: run.lr,
      status: run.status,
      confirmed,
      pointing: Boolean(now.pointed),
    }))
      mark(root, `data-${name}`, value);

    if (clock.playing && !this.#draft.dragging) this.#frame ||= requestAnimationFrame(this.#advance);
    else this.#lastTime = 0;
  }

  /** @param {number} time */
  #advance = (time) => {
    // A long gap is a hidden tab or a busy page, and should not skip the run's opening.
    const seconds = this.#lastTime ? Math.min(time - this.#lastTime, 100) / 1000 : 0;
    this.#lastTime = time;
    this.#frame = time < this.#restingUntil ? requestAnimationFrame(this.#advance) : 0;
    if (this.#frame) return;
    const running = this.clock.playing && !this.#draft.dragging;
    if (running) this.clock.advance(seconds * this.view.speed);
    if (running && !this.clock.playing) {
      this.#ended();
      this.layOut();
    } else this.#draw();
  };

  remove() {
    cancelAnimationFrame(this.#frame);
    this.#listening.abort();
    this.resizing.disconnect();
  }
}
