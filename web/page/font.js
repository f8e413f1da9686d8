// A page may draw with the system's fonts, but not read them. So letters are drawn, and traced into a font for the app.

/** Pixels to the em, and to the baseline from the top. The font's units are these pixels. */
const [EM, ASCENT, HEIGHT] = [96, 88, 112];

/** @typedef {{code: number, advance: number, left: number, outline: number[]}} Glyph */

/** @type {(...numbers: number[]) => number[]} */
const shorts = (...numbers) => numbers.flatMap((number) => [(number >> 8) & 255, number & 255]);
/** @type {(...numbers: number[]) => number[]} */
const longs = (...numbers) => numbers.flatMap((number) => shorts(number >> 16, number));

/**
 * @param {string} letters
 * @returns {Uint8Array} A TrueType font.
 */
export function traceFont(letters) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * EM, height: HEIGHT });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  context.font = `${EM}px sans-serif`;
  const glyphs = [...letters].map((letter) => trace(context, letter)).sort((a, b) => a.code - b.code);
  const [all, box] = [[{ code: 0, advance: 0, left: 0, outline: [] }, ...glyphs], [0, ASCENT - HEIGHT, 2 * EM, ASCENT]];
  let end = 0;
  const groups = glyphs.flatMap(({ code }, index) => longs(code, code, index + 1));
  return pack({
    cmap: [...shorts(0, 1, 3, 10), ...longs(12), ...shorts(12, 0), ...longs(16 + groups.length, 0, glyphs.length), ...groups],
    glyf: all.flatMap(({ outline }) => outline),
    head: [...longs(0x10000, 0, 0, 0x5f0f3cf5), ...shorts(0, EM), ...longs(0, 0, 0, 0), ...shorts(...box, 0, 8, 2, 1, 0)],
    hhea: [...longs(0x10000), ...shorts(ASCENT, ASCENT - HEIGHT, 0, 2 * EM, 0, 0, 2 * EM, 1, 0, 0, 0, 0, 0, 0, 0, all.length)],
    hmtx: all.flatMap(({ advance, left }) => shorts(advance, left)),
    loca: longs(0, ...all.map(({ outline }) => (end += outline.length))),
    maxp: [...longs(0x10000), ...shorts(all.length, ...Array(13).fill(0))],
  });
}

/**
 * An outline with one rectangle for each run of dark pixels.
 * @param {CanvasRenderingContext2D} context
 * @param {string} letter
 * @returns {Glyph}
 */
function trace(context, letter) {
  context.clearRect(0, 0, 3 * EM, HEIGHT);
  // Alone, a mark would be drawn on a dotted circle. It may reach back over the letter before it.
  const base = /\p{M}/u.test(letter) ? "\u00a0" : "";
  const [before, after] = [base, base + letter].map((text) => context.measureText(text).width);
  context.fillText(base + letter, EM - before, ASCENT);
  const pixels = context.getImageData(0, 0, 3 * EM, HEIGHT).data;
  /** @type {[number[], number[]]} */
  const [xs, ys] = [[], []];
  for (let row = 0; row < HEIGHT; row++) {
    const isDark = (/** @type {number} */ x) => x < 3 * EM && pixels[4 * (row * 3 * EM + x) + 3] > 127;
    for (let x = 0; x < 3 * EM; x++) {
      if (!isDark(x)) continue;
      const [left, top] = [x - EM, ASCENT - row];
      while (isDark(x)) x++;
      xs.push(left, left, x - EM, x - EM);
      ys.push(top - 1, top, top, top - 1);
    }
  }
  const steps = (/** @type {number[]} */ places) => places.flatMap((place, index) => shorts(place - (places[index - 1] ?? 0)));
  const ends = Array.from({ length: xs.length / 4 }, (_, index) => 4 * index + 3);
  const box = xs.length ? [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)] : [0];
  const header = shorts(ends.length, ...box, ...ends, 0);
  return {
    code: letter.codePointAt(0) ?? 0,
    advance: Math.max(0, Math.round(after - before)),
    left: box[0],
    outline: xs.length ? [...header, ...xs.map(() => 1), ...steps(xs), ...steps(ys)] : [],
  };
}

/** @param {Record<string, number[]>} tables In the order of their tags. */
function pack(tables) {
  const entries = Object.entries(tables);
  let offset = 12 + 16 * entries.length;
  const directory = entries.flatMap(([tag, bytes]) => [
    ...new TextEncoder().encode(tag),
    ...longs(0, (offset += bytes.length) - bytes.length, bytes.length),
  ]);
  return Uint8Array.from([longs(0x10000), shorts(entries.length, 0, 0, 0), directory, ...Object.values(tables)].flat());
}
