import { bit, bitmapBytes } from "./bits.js";
import { bytesOf, type Cells } from "./cells.js";
import { malformed } from "./error.js";
import type { Report } from "./gen/isoclass/v1/report_pb.js";
import type {
  KeptRows,
  OutputRows,
  ResampleResponse,
  Sizes,
} from "./gen/isoclass/v1/service_pb.js";
import type { Lineage, Result } from "./types.js";
import type { Upload } from "./upload.js";

const MAX_ROWS = 2 ** 31 - 1;

/** Checks the messages of a changes-only answer, and joins them with the input. */
export class Reply {
  readonly #input: Upload;
  /** Absent until the sizes come. */
  #lineage?: Lineage;
  #keptRows = 0;
  /** The input rows whose fate is known. */
  #covered = 0;
  /** The output rows whose parent is known. */
  #written = 0;
  /** Absent until every kept row is known. */
  #columns?: Cells[];
  #report?: Report;

  constructor(input: Upload) {
    this.#input = input;
  }

  add({ part }: ResampleResponse): void {
    if (part.case === "sizes") this.#addSizes(part.value);
    else if (part.case === "kept") this.#addKept(part.value);
    else if (part.case === "rows") this.#addRows(part.value);
    else if (part.case === "report") this.#report = part.value;
  }

  finish(): Result {
    const [columns, lineage, report] = [this.#columns, this.#lineage, this.#report];
    if (!columns || !report || this.#written !== lineage?.parent.length) {
      throw malformed("it ends early");
    }
    const entries = this.#input.columns.map((c, j) => [c.name, c.restore(columns[j])] as const);
    return { table: Object.fromEntries(entries), lineage, report };
  }

  #addSizes({ keptRows, addedRows }: Sizes): void {
    const size = keptRows + addedRows;
    if (this.#lineage) throw malformed("two sizes");
    if (keptRows > this.#input.rows || size > MAX_ROWS) throw malformed("too many rows");
    const parent = new Int32Array(size);
    const synthetic = new Uint8Array(size).fill(1, keptRows);
    this.#lineage = { synthetic, parent, partner: new Int32Array(size).fill(-1) };
    this.#keptRows = keptRows;
    if (keptRows < this.#input.rows) return;
    for (let row = 0; row < keptRows; row++) parent[row] = row;
    this.#written = keptRows;
    this.#beginOutput(parent);
  }

  #addKept({ rowCount, bitmap }: KeptRows): void {
    const fits = this.#covered + rowCount <= this.#input.rows;
    if (!this.#lineage || this.#columns || !fits || bitmap.length !== bitmapBytes(rowCount)) {
      throw malformed("kept rows that do not match the input");
    }
    const { parent } = this.#lineage;
    for (let i = 0; i < rowCount; i++) {
      if (bit(bitmap, i)) parent[this.#written++] = this.#covered + i;
    }
    this.#covered += rowCount;
    if (this.#covered === this.#input.rows) this.#beginOutput(parent);
  }

  #beginOutput(parent: Int32Array): void {
    if (this.#written !== this.#keptRows) throw malformed("kept rows that differ in number");
    const kept = parent.subarray(0, this.#keptRows);
    this.#columns = this.#input.columns.map(({ cells }) => cells.gather(kept, parent.length));
  }

  #addRows({ synthetic, form, parents, partners }: OutputRows): void {
    if (form.case !== "chunk") throw malformed("rows without a chunk");
    const { rowCount, columns } = form.value;
    const [first, end] = [this.#written, this.#written + rowCount];
    if (!this.#columns || !this.#lineage || !synthetic || end > this.#lineage.parent.length) {
      throw malformed("rows that were not announced");
    }
    if (columns.length !== this.#columns.length) throw malformed("the wrong number of columns");
    this.#columns.forEach((cells, j) => cells.write(first, rowCount, columns[j]));
    this.#writeIndices(this.#lineage.parent.subarray(first, end), parents, 0);
    this.#writeIndices(this.#lineage.partner.subarray(first, end), partners, -1);
    this.#written = end;
  }

  #writeIndices(out: Int32Array, encoded: Uint8Array, least: number): void {
    if (encoded.length !== out.byteLength) throw malformed("lineage of the wrong length");
    bytesOf(out, 0, out.length).set(encoded);
    const { rows } = this.#input;
    for (let i = 0; i < out.length; i++) {
      if (out[i] < least || out[i] >= rows) throw malformed("lineage outside the input");
    }
  }
}
