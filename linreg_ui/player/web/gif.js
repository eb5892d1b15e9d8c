/** Write an animated GIF, a frame at a time, so that only one frame is ever held. */

const SHADES = 19;
const UNCHANGED = 255;

/**
 * The LZW codes for 8-bit pixels, packed into bytes.
 * @type {(pixels: Uint8Array) => number[]}
 */
export function compress(pixels) {
  const [restart, end] = [256, 257];
  /** @type {number[]} */
  const bytes = [];
  const codes = new Map();
  let [waiting, bits, width, prefix] = [0, 0, 9, pixels[0]];
  /** @param {number} code */
  const put = (code) => {
    waiting |= code << bits;
    for (bits += width; bits >= 8; bits -= 8, waiting >>>= 8) bytes.push(waiting & 255);
  };
  put(restart);
  for (let index = 1; index < pixels.length; index++) {
    const run = (prefix << 8) | pixels[index];
    const known = codes.get(run);
    if (known === undefined) {
      put(prefix);
      const next = end + 1 + codes.size;
      if (next === 4096) {
        put(restart);
        codes.clear();
        width = 9;
      } else {
        codes.set(run, next);
        if (next === 1 << width) width++;
      }
    }
    prefix = known ?? pixels[index];
  }
  put(prefix);
  put(end);
  return [...bytes, waiting];
}

export class Gif {
  /** @type {Uint8Array<ArrayBuffer>[]} */
  pieces = [];
  #nearest = new Int16Array(1 << 18).fill(-1);

  /**
   * @param {number} width
   * @param {number} height
   * @param {number[][]} colours Up to 13, as red, green and blue. The palette is each in shades towards white.
   */
  constructor(width, height, colours) {
    this.size = [width & 255, width >> 8, height & 255, height >> 8];
    this.shown = new Uint8Array(width * height).fill(UNCHANGED);
    this.palette = colours.flatMap((colour) =>
      Array.from({ length: SHADES }, (_, shade) =>
        colour.map((part) => Math.round(255 + ((part - 255) * (shade + 1) ** 1.5) / SHADES ** 1.5)),
      ),
    );
    const table = Array.from({ length: 256 }, (_, index) => this.palette[index] ?? [0, 0, 0]).flat();
    /** @type {(text: string) => Uint8Array} */
    const ascii = (text) => new TextEncoder().encode(text);
    const forever = [0x21, 0xff, 11, ...ascii("NETSCAPE2.0"), 3, 1, 0, 0, 0];
    this.pieces.push(Uint8Array.from([...ascii("GIF89a"), ...this.size, 0xf7, 0, 0, ...table, ...forever]));
  }

  /** @type {(red: number, green: number, blue: number) => number} */
  #index(red, green, blue) {
    const key = ((red >> 2) << 12) | ((green >> 2) << 6) | (blue >> 2);
    if (this.#nearest[key] < 0) {
      const gaps = this.palette.map(([r, g, b]) => (r - red) ** 2 + (g - green) ** 2 + (b - blue) ** 2);
      this.#nearest[key] = gaps.indexOf(Math.min(...gaps));
    }
    return this.#nearest[key];
  }

  /** @type {(rgba: Uint8ClampedArray, hundredths: number) => void} */
  add(rgba, hundredths) {
    const pixels = this.shown.map((before, at) => {
      this.shown[at] = this.#index(rgba[4 * at], rgba[4 * at + 1], rgba[4 * at + 2]);
      return this.shown[at] === before ? UNCHANGED : this.shown[at];
    });
    const [bytes, frame] = [
      compress(pixels),
      [0x21, 0xf9, 4, 5, hundredths, 0, UNCHANGED, 0, 0x2c, 0, 0, 0, 0, ...this.size, 0, 8],
    ];
    for (let first = 0; first < bytes.length; first += 255)
      frame.push(Math.min(255, bytes.length - first), ...bytes.slice(first, first + 255));
    this.pieces.push(Uint8Array.from([...frame, 0]));
  }

  finish() {
    return new Blob([...this.pieces, Uint8Array.of(0x3b)], { type: "image/gif" });
  }
}
