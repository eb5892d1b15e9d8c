/**
 * The shapes that Python sends. linreg_ui/player/payload.py builds them.
 *
 * @typedef {Float64Array | Float32Array | number[]} Vector
 * @typedef {Vector[]} Matrix
 * @typedef {[number, number]} Pair
 * @typedef {[Pair, Pair]} Box An x range and a y range.
 * @typedef {{data: any[], layout: any}} Figure
 * @typedef {Record<"light" | "dark", Record<string, string>>} Palette
 * @typedef {[string, string][]} Defined Pieces of text, each with its definition or "".
 * @typedef {{root: Matrix, target: Vector, minimum: number}} Form minimum + ‖root·θ − target‖²
 * @typedef {{title: string, summary: string, figure: Figure, box: Box, note?: string, equal?: boolean}} Panel
 *
 * @typedef {object} Scene
 * @property {string} id
 * @property {Palette} palette
 * @property {string[]} names
 * @property {string} noun "line", "curve" or "model".
 * @property {string} lossName
 * @property {string} bestName
 * @property {Record<string, Defined>} terms
 * @property {boolean} scaled Whether descent works in other units than the data's.
 * @property {Vector} optimum In the coordinates that descent works in.
 * @property {Vector | null} leastSquares The same for squared error, under another loss.
 * @property {Vector} best The optimum in the data's own units.
 * @property {number} bestMse
 * @property {Vector} sameWithin Per parameter, how close to `best` counts as equal to it.
 * @property {{parameters: Vector, error: number}} zeroBelow Sizes that are only rounding.
 * @property {Matrix} toOriginal
 * @property {Form | null} loss Only under squared error.
 * @property {number} lowest
 * @property {Form} mse
 * @property {Form | null} test The MSE on the held-out rows.
 * @property {number} factor The loss's share of the MSE.
 * @property {number} tolerance The excess loss that counts as converged.
 * @property {number} tooFar The excess loss at which a diverging path is cut.
 * @property {(Panel & {places: number[]}) | null} weights
 *
 * @typedef {{points: Matrix, dash?: number[], label: string, colour?: string, dots?: boolean}} Guide
 * @typedef {Panel & {axes: Matrix, parabola: boolean, thin: boolean, titles: string[], truth: Vector | null,
 *   levels: Vector, ringLabels: string[], guides: Guide[], downhill: {rows: Matrix, offset: Vector} | null}} ErrorMap
 * @typedef {Panel & {x: Vector, y: Vector, rows: Matrix, held: Uint8Array, grid?: Vector, gridRows?: Matrix,
 *   fan?: Matrix, ids?: Vector, handles?: {x: Vector, rows: Matrix, moves: Matrix}}} Fit
 * @typedef {Panel & {ticksPerUnit: number, unit: string, excess: boolean}} Loss
 * @typedef {{id: string, rates: Vector, steps: Vector, endings: Record<string, string>, directions?: Matrix,
 *   shares?: Matrix[]}} Previews shares[rate][step][direction] is how much of the starting error is left.
 * @typedef {{statuses?: string[], paths?: Matrix[], excess?: Matrix}} Outcomes Of each rate, from the confirmed start.
 * @typedef {{scene: Scene, map: ErrorMap, fit: Fit, loss: Loss, previews: Previews, outcomes: Outcomes}} Parts
 *
 * @typedef {object} Run
 * @property {string} name
 * @property {string} label Short, for the plots.
 * @property {string} letter Of a pinned run, or "".
 * @property {string} colour
 * @property {number[]} dash
 * @property {string} spelled As a link writes it.
 * @property {string} outcome
 * @property {number} lr
 * @property {string} status
 * @property {Vector} steps The step number of each row of the path.
 * @property {Matrix} path
 * @property {Vector} excess The loss above its minimum.
 * @property {Vector | null} slowdown What a decaying rate is divided by.
 * @property {number} pace Playhead ticks per step.
 * @property {{index: number, text: string}} [flag] A row of the path to point out.
 * @property {Uint8Array[]} [batches] Per row of the path, a bit per drawn point.
 *
 * @typedef {{zones: {name: string, upTo: number}[], title?: string, fastest?: number | null,
 *   extra: {lr: number, status: string, shares: Matrix}[]}} Slider
 * @typedef {{residuals: string, hide: boolean, stretch: boolean, speed: number, projector: boolean, tab: string,
 *   bowl: boolean, rings: boolean, excess: boolean, qr: boolean, step: number | null}} View
 * @typedef {{panels: string[] | null, waiting?: boolean, clicker?: boolean, report_end?: boolean,
 *   fit_first?: boolean}} Staging
 * @typedef {{seconds: Vector, ticks: Vector}} Timetable
 * @typedef {Record<string, string[]>} Spelled Settings as a link spells them. No text at all is the usual value.
 *
 * @typedef {object} Moment
 * @property {Run[]} runs
 * @property {Timetable} timetable
 * @property {Defined} lead
 * @property {Defined} verdict
 * @property {{label: string, set: Spelled} | null} advice
 * @property {Slider} slider
 * @property {boolean} autoRate
 * @property {boolean} canPin
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {string} edited
 * @property {number} newRow
 * @property {string[]} tabs
 * @property {View} view
 * @property {Staging} staging
 * @property {string} cue A new one moves the playhead to view.step.
 * @property {string} on Names the data, so that a gesture can never land on other data.
 * @property {[number, string] | null} refusal The last gesture that could not be followed, and why.
 * @property {string} [qr]
 * @property {string} [qrCaption]
 *
 * @typedef {{set?: Spelled, edit?: string, continues?: boolean, on?: string} & Record<string, unknown>} Gesture
 */
export {};
