// The protocol's bitmaps have a bit a row, least significant first.

export function bitmapBytes(rows: number): number {
  return Math.ceil(rows / 8);
}

export function bit(bitmap: Uint8Array, row: number): number {
  return (bitmap[row >> 3] >> (row & 7)) & 1;
}

export function validityOf(nulls: Uint8Array): Uint8Array {
  const bitmap = new Uint8Array(bitmapBytes(nulls.length));
  for (let row = 0; row < nulls.length; row++) {
    if (!nulls[row]) bitmap[row >> 3] |= 1 << (row & 7);
  }
  return bitmap;
}
