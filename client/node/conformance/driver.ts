// Runs one request for the conformance test and the benchmark. tests/conformance/exchange.py
// describes the arguments and files.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { Client, type Column, IsoclassError, type NumberArray, type Result } from "isoclass";

const ARRAYS = {
  float64: Float64Array,
  float32: Float32Array,
  int64: BigInt64Array,
  int32: Int32Array,
};

interface Request {
  label: string;
  group?: string;
  steps: string;
  seed: number;
  unscaled: boolean;
  strict: boolean;
  columns: { name: string; type: keyof typeof ARRAYS | "bool" | "string"; categorical: boolean }[];
}

const [address, input, output, repeats] = process.argv.slice(2);
const readJson = (name: string): unknown => JSON.parse(readFileSync(join(input, name), "utf8"));
const readBytes = (name: string) => new Uint8Array(readFileSync(join(input, name)));
const write = (name: string, data: string | NumberArray) => writeFileSync(join(output, name), data);
const request = readJson("request.json") as Request;

function readColumn({ name, type }: Request["columns"][number]): Column {
  const nulls = existsSync(join(input, `${name}.nulls`)) ? readBytes(`${name}.nulls`) : undefined;
  const withNulls = <T>(cells: T[]) => cells.map((cell, row) => (nulls?.[row] ? null : cell));
  if (type === "string") return withNulls(readJson(name) as string[]);
  if (type === "bool") return withNulls(Array.from(readBytes(name), Boolean));
  const values = new ARRAYS[type](readBytes(name).buffer);
  return nulls ? { values, nulls } : values;
}

function writeResult({ table, lineage, report }: Result): void {
  for (const { name, type } of request.columns) {
    const column = table[name];
    if (Array.isArray(column)) {
      const texts = () => JSON.stringify(column.map((cell: unknown) => cell ?? ""));
      write(name, type === "bool" ? Uint8Array.from(column, Number) : texts());
      write(
        `${name}.nulls`,
        Uint8Array.from(column, (cell) => Number(cell === null)),
      );
    } else if ("nulls" in column) {
      write(name, column.values);
      write(`${name}.nulls`, column.nulls);
    } else {
      write(name, column as NumberArray);
    }
  }
  for (const name of ["synthetic", "parent", "partner"] as const) write(`_${name}`, lineage[name]);
  const counts = report.steps.at(-1)?.countsAfter;
  const warnings = report.warnings.map(({ code }) => code);
  write("report.json", JSON.stringify({ classes: report.classes, counts, warnings }));
}

const table = Object.fromEntries(request.columns.map((field) => [field.name, readColumn(field)]));
const categorical = request.columns.filter((field) => field.categorical).map(({ name }) => name);
const job = { ...request, categorical, scale: request.unscaled ? "none" : "standard" } as const;
const read = (name: string) => readFileSync(join(input, name));
const access = existsSync(join(input, "token"))
  ? {
      token: read("token").toString(),
      tls: { ca: read("ca.pem"), cert: read("cert.pem"), key: read("key.pem") },
    }
  : {};
const client = new Client(address, access);
try {
  for (let repeat = 1; repeat <= Number(repeats); repeat++) {
    const start = performance.now();
    const result = await client.resample(table, job);
    console.log((performance.now() - start) / 1e3);
    if (repeat === Number(repeats)) writeResult(result);
  }
} catch (error) {
  if (!(error instanceof IsoclassError)) throw error;
  const { code, reason = "", field = "", message } = error;
  write("error.json", JSON.stringify({ code, reason, field, message }));
}
