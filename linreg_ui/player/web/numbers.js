/** Numbers that move are written here, exactly as linreg_ui/text/numbers.py writes the rest. A test holds them equal. */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** @type {(decimal: string) => string} */
const trimmed = (decimal) => (decimal.includes(".") ? decimal.replace(/\.?0*$/, "") : decimal);

/** @type {(value: number, digits?: number) => string} */
export function format(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const nudged = value * (1 + 2e-16) + 0;
  const [mantissa, power] = nudged.toExponential(digits - 1).split("e");
  const exponent = Number(power);
  const raised = String(exponent).replace(/./g, (sign) => SUPERSCRIPTS[Number(sign)] ?? "⁻");
  if (exponent < -4 || exponent >= Math.max(7, digits)) return `${trimmed(mantissa)}×10${raised}`.replace("-", "−");
  const plain = trimmed(nudged.toFixed(Math.max(0, digits - 1 - exponent)));
  return plain.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ",")).replace("-", "−");
}

/**
 * Scaled parameters are of like size, so one that is tiny beside the others is only rounding, and is written as 0.
 * @type {(values: ArrayLike<number>) => number[]}
 */
export function withoutRounding(values) {
  const least = 1e-14 * Math.max(...Array.from(values, Math.abs));
  return Array.from(values, (value) => (Math.abs(value) < least ? 0 : value));
}

/**
 * Round values from `low` to `high`, at most about `most` of them, each with its label.
 * @type {(low: number, high: number, most: number) => [number, string][]}
 */
export function ticks(low, high, most) {
  const rough = (high - low) / Math.max(most, 2);
  const power = 10 ** Math.floor(Math.log10(rough));
  const stride = power * ([1, 2, 5].find((lead) => lead * power >= rough) ?? 10);
  const digits = Math.min(15, Math.max(1, Math.ceil(Math.log10(Math.max(-low, high) / stride)) + 1));
  const [first, last] = [Math.ceil(low / stride), Math.floor(high / stride)];
  if (!(last - first < 50)) return [];
  if (last - first < 1 && most < 9) return ticks(low, high, Math.max(most, 2) + 1); // one number alone gives no scale
  return Array.from({ length: last - first + 1 }, (_, index) => {
    const value = (first + index) * stride;
    return [value, format(value, digits).replace(/^(−?\d),(\d{3})\b(?!,)/, "$1$2")]; // a year has no comma
  });
}

/**
 * `value` without the digits finer than `grain`, so that links stay short.
 * @type {(value: number, grain: number) => number}
 */
export function tidy(value, grain) {
  const power = Math.floor(Math.log10(grain));
  return Number(`${Math.round(value / 10 ** power)}e${power}`);
}
