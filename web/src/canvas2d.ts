// The browser's own drawing, where the desktop has PlutoVG and the system's font files.

export interface Glyph {
  advance: number;
  /** From the picture's left edge and its top to the start of the baseline. */
  left: number;
  above: number;
  width: number;
  height: number;
  /** A byte a pixel. */
  cover: Uint8Array;
}

export class Canvas2d {
  private scratch: CanvasRenderingContext2D | undefined;

  create(width: number, height: number): CanvasRenderingContext2D {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("The browser cannot make a picture of that size.");
    return context;
  }

  addFont(family: string, weight: string, bytes: Int8Array): void {
    document.fonts.add(new FontFace(family, bytes.slice(), { weight }));
  }

  glyph(code: number, size: number): Glyph {
    const context = (this.scratch ??= this.create(1, 1));
    const character = String.fromCodePoint(code);
    const font = (context.font = `${String(size)}px sans-serif`);
    const measured = context.measureText(character);
    const left = Math.ceil(measured.actualBoundingBoxLeft) + 1;
    const above = Math.ceil(measured.actualBoundingBoxAscent) + 1;
    const width = Math.max(left + Math.ceil(measured.actualBoundingBoxRight) + 1, 1);
    const height = Math.max(above + Math.ceil(measured.actualBoundingBoxDescent) + 1, 1);
    Object.assign(context.canvas, { width, height });
    context.font = font;
    context.fillText(character, left, above);
    const pixels = context.getImageData(0, 0, width, height).data;
    const cover = Uint8Array.from({ length: width * height }, (_, i) => pixels[4 * i + 3] ?? 0);
    return { advance: measured.width, left, above, width, height, cover };
  }
}
