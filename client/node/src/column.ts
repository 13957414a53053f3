// Between the forms that a user's column may have and the one that travels.

import { isTypedArray, isUint8Array } from "node:util/types";

import { Cells } from "./cells.js";
import { invalid, malformed } from "./error.js";
import { ColumnType } from "./gen/isoclass/v1/table_pb.js";
import type { Column, NullableArray, NumberArray } from "./types.js";

export interface WireColumn {
  name: string;
  type: ColumnType;
  cells: Cells;
  /** For strings, whose cells are then indices into it. */
  dictionary?: string[];
  /** Gives cells of this column the form that the user's had. */
  restore: (cells: Cells) => Column;
}

const ARRAY_TYPES: Record<string, ColumnType | undefined> = {
  Float64Array: ColumnType.FLOAT64,
  Float32Array: ColumnType.FLOAT32,
  BigInt64Array: ColumnType.INT64,
  Int32Array: ColumnType.INT32,
  Int16Array: ColumnType.INT16,
  Int8Array: ColumnType.INT8,
  BigUint64Array: ColumnType.UINT64,
  Uint32Array: ColumnType.UINT32,
  Uint16Array: ColumnType.UINT16,
  Uint8Array: ColumnType.UINT8,
};

function fromTypedArray(name: string, values: NumberArray, nulls?: Uint8Array): WireColumn {
  const type = isTypedArray(values) && ARRAY_TYPES[values[Symbol.toStringTag]];
  if (!type) throw invalid("table", `column "${name}" is neither an array nor a typed array`);
  if (nulls && !(isUint8Array(nulls) && nulls.length === values.length)) {
    throw invalid("table", `the nulls of column "${name}" must be a Uint8Array of its length`);
  }
  return { name, type, cells: new Cells(values, nulls), restore: (cells) => cells.values };
}

/** Writes the number that `encode` gives for each cell into `values`. */
function encodeCells<T>(
  name: string,
  column: readonly unknown[],
  kind: string,
  values: Float64Array | Int32Array | Uint8Array,
  encode: (cell: T, row: number) => number,
): Cells {
  let nulls: Uint8Array | undefined;
  for (let row = 0; row < column.length; row++) {
    const cell = column[row];
    if (cell === null) (nulls ??= new Uint8Array(column.length))[row] = 1;
    else if (typeof cell === kind) values[row] = encode(cell as T, row);
    else throw invalid("table", `row ${row} of column "${name}" is ${typeof cell}, not ${kind}`);
  }
  return new Cells(values, nulls);
}

function decodeCells<T>({ values, nulls }: Cells, decode: (value: number) => T): (T | null)[] {
  const column = new Array<T | null>(values.length);
  for (let row = 0; row < values.length; row++) {
    column[row] = nulls?.[row] ? null : decode(values[row] as number);
  }
  return column;
}

function lookUp<T>(cells: Cells, dictionary: readonly T[]): (T | null)[] {
  return decodeCells(cells, (code) => {
    if (code < 0 || code >= dictionary.length) throw malformed("a category that was not sent");
    return dictionary[code];
  });
}

function fromStrings(name: string, column: readonly unknown[]): WireColumn {
  const codes = new Map<string, number>();
  const encode = (text: string, row: number) => {
    const known = codes.get(text);
    if (known !== undefined) return known;
    if (!text.isWellFormed()) {
      throw invalid("table", `row ${row} of column "${name}" is not valid Unicode`);
    }
    return codes.set(text, codes.size).size - 1;
  };
  const cells = encodeCells(name, column, "string", new Int32Array(column.length), encode);
  const dictionary = [...codes.keys()];
  const restore = (out: Cells) => lookUp(out, dictionary);
  return { name, type: ColumnType.STRING, cells, dictionary, restore };
}

function fromArray(name: string, column: readonly unknown[]): WireColumn {
  const kind = typeof column.find((cell) => cell !== null);
  if (kind === "number") {
    const cells = encodeCells(name, column, kind, new Float64Array(column.length), Number);
    return { name, type: ColumnType.FLOAT64, cells, restore: (out) => decodeCells(out, Number) };
  }
  if (kind === "boolean") {
    const cells = encodeCells(name, column, kind, new Uint8Array(column.length), Number);
    return { name, type: ColumnType.BOOL, cells, restore: (out) => lookUp(out, [false, true]) };
  }
  if (kind === "bigint") throw invalid("table", `column "${name}" must be a BigInt64Array`);
  return fromStrings(name, column);
}

export function toWire(name: string, column: Column): WireColumn {
  if (Array.isArray(column)) return fromArray(name, column);
  const { values, nulls } = (column ?? {}) as Partial<NullableArray>;
  if (!values || !nulls) return fromTypedArray(name, column as NumberArray);
  const restore = (cells: Cells) => ({ values: cells.values, nulls: cells.nulls! });
  return { ...fromTypedArray(name, values, nulls), restore };
}
