import { bit, bitmapBytes, validityOf } from "./bits.js";
import { malformed } from "./error.js";
import type { ColumnChunk } from "./gen/isoclass/v1/table_pb.js";
import type { NumberArray } from "./types.js";

/** A view of the rows from `first` to before `first + count`. */
export function bytesOf(values: NumberArray, first: number, count: number): Uint8Array {
  const width = values.BYTES_PER_ELEMENT;
  return new Uint8Array(values.buffer, values.byteOffset + first * width, count * width);
}

/** A new array of `size` cells that starts with those of the given ascending rows. */
function gather<T extends NumberArray>(source: T, rows: Int32Array, size: number): T {
  const width = source.BYTES_PER_ELEMENT;
  const Constructor = source.constructor as new (buffer: ArrayBuffer) => T;
  // Buffer is a Uint8Array whose constructor is deprecated.
  const out =
    source instanceof Buffer ? Buffer.alloc(size) : new Constructor(new ArrayBuffer(size * width));
  if (rows.length === source.length) {
    bytesOf(out, 0, rows.length).set(bytesOf(source, 0, rows.length));
  } else {
    for (let i = 0; i < rows.length; i++) out[i] = source[rows[i]];
  }
  return out as T;
}

/** A column's cells in the form that travels. */
export class Cells {
  constructor(
    readonly values: NumberArray,
    readonly nulls?: Uint8Array,
  ) {}

  /** Some rows, without copying their values. */
  read(first: number, count: number) {
    const nulls = this.nulls?.subarray(first, first + count);
    return {
      values: bytesOf(this.values, first, count),
      validity: nulls?.some(Boolean) ? validityOf(nulls) : undefined,
      newStrings: [] as string[],
    };
  }

  /** New cells for `size` rows that start with the given ascending rows of these. */
  gather(rows: Int32Array, size: number): Cells {
    return new Cells(gather(this.values, rows, size), this.nulls && gather(this.nulls, rows, size));
  }

  /** Fills some rows from a reply. */
  write(first: number, count: number, { values, validity }: ColumnChunk): void {
    const target = bytesOf(this.values, first, count);
    if (values.length !== target.length) throw malformed("values of the wrong length");
    target.set(values);
    if (validity.length === 0) return;
    if (!this.nulls || validity.length !== bitmapBytes(count)) {
      throw malformed("nulls that do not match the input");
    }
    for (let i = 0; i < count; i++) this.nulls[first + i] = 1 - bit(validity, i);
  }
}
