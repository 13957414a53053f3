import type { Report } from "./gen/isoclass/v1/report_pb.js";

export type NumberArray =
  | Float64Array
  | Float32Array
  | BigInt64Array
  | Int32Array
  | Int16Array
  | Int8Array
  | BigUint64Array
  | Uint32Array
  | Uint16Array
  | Uint8Array;

/** A typed array with nulls. Among floats, NaN is a null too. */
export interface NullableArray {
  values: NumberArray;
  /** A byte a row: 1 where the row has no value, else 0. */
  nulls: Uint8Array;
}

/** Strings and booleans are categories. Plain numbers travel as float64. */
export type Column =
  | NumberArray
  | NullableArray
  | readonly (number | null)[]
  | readonly (boolean | null)[]
  | readonly (string | null)[];

/** Columns of one length, by name. */
export type Table = Record<string, Column>;

/** What to do with a table. */
export interface Job {
  /** The column of classes. */
  label: string;
  /** A column whose values are each resampled on their own. */
  group?: string;
  /** Features of numbers that hold categories. */
  categorical?: readonly string[];
  /** The pipeline, such as "smote(k_neighbors=3),enn". The default is "smote". */
  steps?: string;
  /** The same table, steps and seed give the same result. The default is 0. */
  seed?: number | bigint;
  /** How columns are weighted in distances: by 1 / variance (the default), or all by 1. */
  scale?: "standard" | "none";
  /** Makes every warning an error. */
  strict?: boolean;
}

/** Where each row of a result came from. Input rows are numbered from 0. */
export interface Lineage {
  /** 1 for every added row, copies included, else 0. */
  synthetic: Uint8Array;
  /** The input row that each row is or came from. */
  parent: Int32Array;
  /** The input row that each row moved towards, or -1. */
  partner: Int32Array;
}

/** A whole resampled table. It shares no memory with the input. */
export interface Result<T = Table> {
  /** The input's columns in the same forms: the rows that stay, in order, then the added rows. */
  table: T;
  lineage: Lineage;
  report: Report;
}
