/**
 * @import { Gesture, Moment, Parts, Vector, View } from "./types.js"
 * @import { Track } from "./track.js"
 */
import { Clock } from "./clock.js";
import { attachControls } from "./controls.js";
import { mark, part, provided } from "./dom.js";
import { PointEditor } from "./editor.js";
import { fitPicture } from "./fit-picture.js";
import { StartHandles } from "./handles.js";
import { MARKUP } from "./markup.js";
import { Plot } from "./plot.js";
import { lossPicture, weightsPicture } from "./progress-pictures.js";
import { RateControl } from "./rate.js";
import { Readout } from "./readout.js";
import { showPlayhead, showSwitches, showVerdict } from "./status.js";
import { onSurface, surfacePicture } from "./surface-picture.js";
import { applyTheme } from "./theme.js";
import { blend, locate, toTrack } from "./track.js";

const REST_MS = 150;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** The stage. It draws what Python computed, and reports what the viewer did. */
export class Player {
  clock = new Clock();
  /** @type {{lr?: number, start?: Vector}} Asked for here, and not yet confirmed by Python. */
  #asked = {};
  #dragging = false;
  /** The viewer stopped the playhead, so a new run does not set it going. */
  #held = false;
  /** @type {Track[]} */
  #confirmed = [];
  /** @type {Track[]} */
  #tracks = [];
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
   */
  constructor(host, parts, moment, report) {
    this.parts = parts;
    this.moment = moment;
    this.view = moment.view;
    this.report = report;
    const root = document.createElement("div");
    this.root = root;
    Object.assign(root, { className: `lp-player${report ? "" : " lp-offline"}`, innerHTML: MARKUP, tabIndex: -1 });
    root.dataset.testid = "player";
    host.replaceChildren(root);

    const [surface, fit, loss, weights] = ["surface", "fit", "loss", "weights"].map(
      (name) => new Plot(part(root, name)),
    );
    this.plots = { surface, fit, loss, weights };
    this.readout = new Readout(part(root, "readout"), (unpin) => this.send({ unpin }));
    this.rate = new RateControl(part(root, "rate"), (lr, done) => this.#ask({ lr }, done));
    const situation = () => ({ parts: this.parts, start: this.#asked.start ?? this.#confirmed[0].path[0] });
    this.handles = new StartHandles(surface, fit, situation, (start, done) => this.#ask({ start }, done));
    this.editor = new PointEditor(
      fit,
      () => ({ fit: this.parts.fit, moment: this.moment }),
      (gesture) => {
        if (gesture) {
          this.send(gesture);
          if (!this.#held) [this.clock.tick, this.clock.playing] = [this.clock.end, false];
          this.#editedAt = performance.now();
        }
        this.#layOut();
      },
    );
    attachControls(this, this.#listening.signal);
    this.update(parts, moment, true);
    this.resizing = new ResizeObserver(() => this.#layOut());
    for (const { area } of [surface, fit, loss]) this.resizing.observe(area);
  }

  /**
   * @param {Parts} parts
   * @param {Moment} moment
   * @param {boolean} current Python has heard every gesture so far.
   */
  update(parts, moment, current) {
    const { clock } = this;
    const [newScene, wasAtEnd] = [parts.scene !== this.parts.scene, clock.tick >= clock.end];
    this.parts = parts;
    this.moment = moment;
    if (current) [this.view, this.#restingUntil] = [moment.view, 0];
    if ((current && !this.#dragging) || this.#asked.start?.length !== parts.scene.optimum.length)
      delete this.#asked.start;
    if ((current && !this.#dragging) || (newScene && !this.#dragging)) delete this.#asked.lr;
    this.#confirmed = moment.runs.map((run, place) => toTrack(run, parts.scene, place ? `pin${place - 1}` : "descent"));
    clock.timetable = moment.timetable;
    this.#choose();

    const playing = JSON.stringify([parts.scene.id, moment.runs.map((run) => [run.identity, run.pace])]);
    if (moment.cue !== this.#cue) {
      this.#cue = moment.cue;
      this.#played = playing;
      this.#held = moment.view.step !== null;
      [clock.tick, clock.playing] = [moment.view.step ?? 0, false];
      if (!this.#held) this.#replay();
    } else if (playing !== this.#played && current && !this.#dragging) {
      this.#played = playing;
      // While points are being moved, the finished fit is what should follow them.
      const editing = this.editor.open || this.editor.dragging || performance.now() - this.#editedAt < 2000;
      if (!this.#held && !editing) this.#replay();
      else if (wasAtEnd && !this.#held) clock.tick = clock.end;
    } else if (wasAtEnd && !this.#held && !clock.playing) clock.tick = clock.end;
    this.#layOut();
  }

  #replay() {
    [this.clock.tick, this.clock.playing] = calm.matches ? [this.clock.end, false] : [0, true];
    if (this.view.step !== null) this.setView({ step: null });
  }

  /** Settle which path is drawn: the one asked for if it can be blended, else the last confirmed. */
  #choose() {
    const [run, ...pinned] = this.#confirmed;
    const { lr = run.lr, start = run.path[0] } = this.#asked;
    const same = lr === run.lr && start.every((value, index) => value === run.path[0][index]);
    this.#tracks = [(!same && blend(run, lr, start, this.parts.scene, this.parts.ladder)) || run, ...pinned];
    const stops = this.#tracks.flatMap(({ steps, pace }) => Array.from(steps, (step) => step * pace));
    this.clock.stops = [...new Set(stops)].sort((a, b) => a - b);
  }

  /** @type {(wish: {lr?: number, start?: Vector}, done: boolean) => void} */
  #ask(wish, done) {
    if (!this.report && !this.parts.ladder.shares) return;
    const changed = JSON.stringify({ ...this.#asked, ...wish }) !== JSON.stringify(this.#asked);
    const finished = this.clock.tick >= this.clock.end && !this.#held;
    const drawn = this.#tracks[0];
    Object.assign(this.#asked, wish);
    this.#dragging = !done;
    if (!changed && !done) return;
    this.#choose();
    if (finished) this.clock.tick = this.clock.end;
    // Rules that cannot be blended ask Python all through the drag.
    if (done || !this.parts.ladder.shares) {
      this.send({ set: Object.fromEntries(Object.entries(wish).map(([name, value]) => [name, String(value)])) });
    }
    if (done && !this.report && !this.#held) this.#replay();
    if (done && this.report) this.rest();
    if (!done || drawn !== this.#tracks[0] || "start" in wish || !this.parts.ladder.shares) this.#layOut();
  }

  /** The run is about to be replaced, and playing on would only slow the page's work on the answer. */
  rest() {
    this.#restingUntil = performance.now() + REST_MS;
  }

  /** @param {Gesture} gesture */
  send(gesture) {
    this.report?.(gesture);
  }

  /** @param {Partial<View>} changes */
  setView(changes) {
    this.view = { ...this.view, ...changes };
    const texts = Object.entries(changes).map(([name, value]) => [
      name,
      String(typeof value === "boolean" ? +value : (value ?? "")),
    ]);
    this.send({ set: Object.fromEntries(texts) });
    this.#layOut();
  }

  play() {
    if (this.clock.tick >= this.clock.end) this.clock.tick = 0;
    this.clock.playing = true;
    this.#held = false;
    if (this.view.step === null) this.#layOut();
    else this.setView({ step: null });
  }

  /**
   * @param {number} [by] Steps to move.
   * @param {boolean} [tell] Python wants to know, for the link and the mathematics.
   */
  pause(by = 0, tell = true) {
    this.clock.stop(by);
    this.#held = true;
    if (tell) this.setView({ step: Math.ceil(this.clock.tick - 1e-6) });
    else this.#layOut();
  }

  /** Bring everything that does not move each frame up to date, then draw. */
  #layOut() {
    const { root, parts, moment, view, plots, editor } = this;
    const [run, ...pinned] = this.#tracks;
    root.classList.toggle("lp-projector", view.projector);
    document.documentElement.classList.toggle("lp-projecting", view.projector);
    root.classList.toggle("lp-fit-first", Boolean(moment.fitFirst));
    root.classList.toggle("lp-fixed", !this.report && !parts.ladder.shares);
    const scale = view.projector ? Math.max(1, Math.min(innerWidth / 860, innerHeight / 500)) : 1;
    root.style.setProperty("--scale", String(scale));

    this.rate.show(parts.ladder, this.#asked.lr ?? run.lr, view.hide);
    this.readout.show(parts.scene, view.hide, pinned);
    showVerdict(root, run, run === this.#confirmed[0] ? moment.verdict : undefined, view.hide);
    showSwitches(root, view, moment, parts);

    const { weights } = parts.scene;
    plots.weights.element.hidden = !weights;
    plots.surface.caption(parts.surface);
    plots.fit.caption(parts.fit, editor.show(Boolean(this.report && parts.fit.ids)));
    plots.loss.caption(parts.loss);
    if (weights) plots.weights.caption(weights);
    plots.surface.locked = this.#dragging;
    plots.fit.locked = editor.dragging;
    const theme = applyTheme(root, parts.scene.palette, scale);
    plots.surface.show(
      parts.surface,
      theme,
      this.#tracks.map(({ path }) => onSurface(parts, path[0])),
    );
    plots.fit.show(parts.fit, theme);
    plots.loss.show(parts.loss, theme);
    if (weights) plots.weights.show(weights, theme);
    this.#draw();
  }

  #draw() {
    const { root, parts, view, plots, clock } = this;
    const runs = this.#tracks.map((track) => ({
      track,
      place: locate(track, clock.tick, clock.playing && !calm.matches),
    }));
    const movable = Boolean(this.report || parts.ladder.shares);
    const whole = this.#dragging || (this.#tracks[0] !== this.#confirmed[0] && Boolean(this.report));
    const now = {
      parts,
      runs,
      whole,
      movable,
      hide: view.hide,
      residuals: view.residuals,
      picked: this.editor.picked?.point,
    };
    plots.surface.draw(surfacePicture(plots.surface, now));
    plots.fit.draw(fitPicture(plots.fit, now));
    plots.loss.draw(lossPicture(plots.loss, now));
    if (parts.scene.weights) plots.weights.draw(weightsPicture(plots.weights, now));

    const { track, place } = runs[0];
    const step = track.steps[place.index];
    this.readout.follow(parts.scene, track.path[place.index]);
    this.handles.show(movable, step === 0 && !clock.playing);
    showPlayhead(root, clock, track, place);
    for (const [name, value] of Object.entries({
      step,
      lr: track.lr,
      status: track.status,
      confirmed: track === this.#confirmed[0],
    })) {
      mark(root, `data-${name}`, value);
    }

    if (clock.playing && !this.#dragging) this.#frame ||= requestAnimationFrame(this.#advance);
    else this.#lastTime = 0;
  }

  /** @param {number} time */
  #advance = (time) => {
    // A long gap is a hidden tab or a busy page, and should not skip the run's opening.
    const seconds = this.#lastTime ? Math.min(time - this.#lastTime, 100) / 1000 : 0;
    this.#lastTime = time;
    this.#frame = time < this.#restingUntil ? requestAnimationFrame(this.#advance) : 0;
    if (this.#frame) return;
    const { clock } = this;
    if (clock.playing && !this.#dragging) {
      clock.advance(seconds * this.view.speed);
      if (!clock.playing && this.moment.reportEnd) this.setView({ step: Math.ceil(clock.end) });
    }
    this.#draw();
  };

  remove() {
    cancelAnimationFrame(this.#frame);
    this.#listening.abort();
    this.resizing.disconnect();
    for (const still of this.root.querySelectorAll(".lp-still")) provided.Plotly.purge(still);
  }
}
