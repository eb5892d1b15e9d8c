/**
 * The shapes that Python sends. linreg_ui/player/payload.py builds them.
 *
 * @typedef {Float64Array | Float32Array | number[]} Vector
 * @typedef {Vector[]} Matrix
 * @typedef {[number, number]} Pair
 * @typedef {[Pair, Pair]} Box An x range and a y range.
 * @typedef {{data: any[], layout: any}} Figure
 * @typedef {Record<"light" | "dark", Record<string, string>>} Palette
 * @typedef {{root: Matrix, target: Vector, minimum: number}} Form minimum + ‖root·θ − target‖²
 * @typedef {{title: string, summary: string, figure: Figure, box: Box, note?: string, equal?: boolean,
 *   nameLength?: number}} Panel With `nameLength`, the y axis shows names of up to that many characters.
 *
 * @typedef {object} Scene
 * @property {string} id
 * @property {Palette} palette
 * @property {string[]} names
 * @property {Vector} optimum In the coordinates that descent works in.
 * @property {Vector} best The optimum in the data's own units.
 * @property {Vector} dust Per parameter, the size that is only rounding.
 * @property {number} bestMse
 * @property {Matrix} toOriginal
 * @property {Form} loss
 * @property {Form} mse
 * @property {number} tolerance The excess loss that counts as converged.
 * @property {number} tooFar The excess loss at which a diverging path is cut.
 * @property {(Panel & {first: number}) | null} weights
 *
 * @typedef {Panel & {axes: Matrix, parabola: boolean, truth: Vector | null,
 *   downhill: {rows: Matrix, offset: Vector}}} Surface
 * @typedef {Panel & {x: Vector, y: Vector, rows: Matrix, held: Uint8Array, grid?: Vector, gridRows?: Matrix,
 *   ids?: Vector, handles?: {x: Vector, rows: Matrix, moves: Matrix}}} Fit
 * @typedef {Panel & {ticksPerUnit: number}} Loss
 * @typedef {{smoothBelow: number, limit: number, fastest: number | null, names: string[]}} Zones
 * @typedef {{rates: Vector, zones?: Zones, steps: Vector, directions: Matrix, shares?: Matrix[]}} Ladder
 *   shares[rate][step][direction] is how much of the starting error is left.
 * @typedef {{scene: Scene, surface: Surface, fit: Fit, loss: Loss, ladder: Ladder}} Parts
 *
 * @typedef {object} Run
 * @property {string} name
 * @property {string} outcome
 * @property {string} [letter] Of a pinned run.
 * @property {number} lr
 * @property {string} status
 * @property {Vector} steps The step number of each row of the path.
 * @property {Matrix} path
 * @property {number} pace Playhead ticks per step.
 * @property {number} identity
 * @property {Matrix} [shares] For a rate that is not on the ladder.
 * @property {Uint8Array[]} [batches] Per row of the path, a bit per drawn point.
 *
 * @typedef {{residuals: string, hide: boolean, stretch: boolean, speed: number, projector: boolean,
 *   step: number | null}} View
 * @typedef {{seconds: Vector, ticks: Vector}} Timetable
 * @typedef {{runs: Run[], timetable: Timetable, verdict: string, autoRate: boolean, canPin: boolean,
 *   edits: number, newRow: number, view: View, cue?: string, reportEnd?: boolean,
 *   fitFirst?: boolean}} Moment A new cue moves the playhead to view.step.
 *
 * @typedef {{set?: Record<string, string>, edit?: string, continues?: boolean, undo?: true, pin?: true,
 *   unpin?: number, resend?: true, link?: string}} Gesture
 */
export {};
