const KINDS = { f8: Float64Array, f4: Float32Array, u1: Uint8Array };

/**
 * Read what linreg_ui/player/wire.py wrote.
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function decode(bytes) {
  const { buffer } = new Uint8Array(bytes); // a copy, so that the arrays are aligned
  const length = new DataView(buffer).getUint32(0, true);
  const head = new TextDecoder().decode(new Uint8Array(buffer, 8, length));
  return JSON.parse(head, (_, value) => {
    if (!value?.$array) return value;
    /** @type {[keyof typeof KINDS, number, number[]]} */
    const [kind, offset, shape] = value.$array;
    const size = shape.reduce((a, b) => a * b, 1);
    return nest(new KINDS[kind](buffer, 8 + length + offset, size), shape);
  });
}

/**
 * @param {Float64Array | Float32Array | Uint8Array} flat
 * @param {number[]} shape
 * @returns {any}
 */
function nest(flat, [rows, ...rest]) {
  if (!rest.length) return flat;
  const size = flat.length / rows;
  return Array.from({ length: rows }, (_, row) => nest(flat.subarray(row * size, (row + 1) * size), rest));
}
