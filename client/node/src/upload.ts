import type { MessageInitShape } from "@bufbuild/protobuf";

import { toWire, type WireColumn } from "./column.js";
import { invalid } from "./error.js";
import { Scale } from "./gen/isoclass/v1/job_pb.js";
import type { HeaderSchema } from "./gen/isoclass/v1/service_pb.js";
import { Role } from "./gen/isoclass/v1/table_pb.js";
import type { Request } from "./serializer.js";
import type { Job, Table } from "./types.js";

const CHUNK_BYTES = 1 << 20;
/** A dictionary string's tag and length. */
const STRING_FRAMING_BYTES = 4;

function encodeJob({ steps, seed = 0, scale = "standard", strict }: Job) {
  const whole = typeof seed === "bigint" || Number.isSafeInteger(seed);
  if (!whole || BigInt.asUintN(64, BigInt(seed)) !== BigInt(seed)) {
    throw invalid("seed", `the seed must be a whole number from 0 to 2^64 - 1, not ${seed}`);
  }
  const code = { standard: Scale.STANDARD, none: Scale.NONE }[scale];
  if (!code) throw invalid("scale", `the scale must be "standard" or "none", not "${scale}"`);
  return { stepsText: steps, seed: BigInt(seed), scale: code, strict };
}

function checkNames(table: Table, { label, group, categorical = [] }: Job): void {
  const need = (field: string, name: string) => {
    if (!Object.hasOwn(table, name)) {
      throw invalid(field, `the table has no column "${name}" for ${field}`);
    }
  };
  need("label", label);
  if (group === label) throw invalid("group", `column "${group}" is already the label`);
  if (group !== undefined) need("group", group);
  for (const name of categorical) need("categorical", name);
}

/** A checked request, which can be sent any number of times. */
export class Upload {
  readonly columns: WireColumn[];
  readonly rows: number;
  readonly #header: MessageInitShape<typeof HeaderSchema>;

  constructor(table: Table, job: Job) {
    checkNames(table, job);
    this.columns = Object.entries(table).map(([name, column]) => toWire(name, column));
    this.rows = this.columns[0].cells.values.length;
    const columns = this.columns.map(({ name, type, cells: { values } }) => {
      if (values.length !== this.rows) {
        const first = `"${this.columns[0].name}" has ${this.rows}`;
        throw invalid("table", `column "${name}" has ${values.length} rows, but ${first}`);
      }
      const role = name === job.label ? Role.LABEL : name === job.group ? Role.GROUP : Role.FEATURE;
      return { name, type, role, categorical: job.categorical?.includes(name) };
    });
    this.#header = { columns, job: encodeJob(job), rowCount: BigInt(this.rows), changesOnly: true };
  }

  /** The header, the dictionaries, then the rows. */
  *messages(): Generator<Request> {
    yield { part: { case: "header", value: this.#header } };
    for (const value of this.#dictionaryChunks()) yield { part: { case: "chunk", value } };
    const rowBytes = this.columns.reduce((sum, c) => sum + c.cells.values.BYTES_PER_ELEMENT, 0);
    const step = Math.max(1, Math.floor(CHUNK_BYTES / rowBytes));
    for (let first = 0; first < this.rows; first += step) {
      const value = this.#chunk(first, Math.min(step, this.rows - first));
      yield { part: { case: "chunk", value } };
    }
  }

  #chunk(first: number, count: number) {
    return { rowCount: count, columns: this.columns.map(({ cells }) => cells.read(first, count)) };
  }

  #dictionaryChunks() {
    const chunks = [];
    let room = 0;
    for (const [j, { dictionary = [] }] of this.columns.entries()) {
      for (const text of dictionary) {
        const size = Buffer.byteLength(text) + STRING_FRAMING_BYTES;
        if (size > room) {
          chunks.push(this.#chunk(0, 0));
          room = CHUNK_BYTES;
        }
        chunks[chunks.length - 1].columns[j].newStrings.push(text);
        room -= size;
      }
    }
    return chunks;
  }
}
