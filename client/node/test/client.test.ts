import assert from "node:assert/strict";
import { test } from "node:test";

import { toBinary } from "@bufbuild/protobuf";
import { ServerCredentials } from "@grpc/grpc-js";

import { callMetadata } from "../src/channel.js";
import { fromStatus, IsoclassError } from "../src/error.js";
import { ChunkSchema } from "../src/gen/isoclass/v1/table_pb.js";
import { Code, type Job, type Table } from "../src/index.js";
import { retry } from "../src/retry.js";
import { Upload } from "../src/upload.js";
import { busy, certificate, goodReply, int32, serve, smallTable } from "./mock.js";

const job = { label: "label" };

await test("restarts, and joins the reply with the input", async (t) => {
  const { connect, uploads } = await serve(t, (attempt) =>
    attempt === 1
      ? { parts: goodReply().parts.slice(0, 3), ending: { code: Code.UNAVAILABLE } }
      : goodReply(),
  );
  const { table, lineage, report } = await connect().resample(smallTable, job);
  assert.deepEqual(uploads[1], uploads[0]);
  assert.deepEqual(table, {
    n: [10, null, null],
    flag: [true, true, true],
    label: ["a", "b", "b"],
  });
  assert.deepEqual(lineage, {
    synthetic: Uint8Array.of(0, 0, 1),
    parent: Int32Array.of(0, 2, 2),
    partner: Int32Array.of(-1, -1, 0),
  });
  assert.deepEqual(report.classes, ["a", "b"]);
});

await test("cuts rows and dictionaries by bytes", async (t) => {
  const text = Array.from({ length: 200_000 }, (_, row) => `€€€${row}`);
  const label = Float64Array.from({ length: text.length + 1 }, (_, row) => row).subarray(1);
  const { connect, uploads } = await serve(t, () => ({ ending: { code: Code.ABORTED } }));
  await assert.rejects(connect().resample({ text, label }, job), { code: Code.ABORTED });
  const chunks = uploads[0].flatMap(({ part }) => (part.case === "chunk" ? [part.value] : []));
  for (const chunk of chunks) assert.ok(toBinary(ChunkSchema, chunk).length < 2 ** 20 + 100);
  assert.deepEqual(
    chunks.flatMap(({ columns }) => columns[0].newStrings),
    text,
  );
  const sent = Buffer.concat(chunks.map(({ columns }) => columns[1].values));
  assert.ok(sent.equals(Buffer.from(label.buffer, label.byteOffset)));
});

await test("refuses bad input by name", () => {
  const cases: [unknown, Partial<Job>, RegExp][] = [
    [[1], {}, /"x" has 1 rows/],
    [[1, "2"], {}, /row 1 of column "x" is string, not number/],
    [["a", undefined], {}, /row 1 of column "x" is undefined/],
    [["a", "\ud800"], {}, /row 1 of column "x" is not valid/],
    [[1n, 2n], {}, /"x" must be a BigInt64Array/],
    [null, {}, /"x" is neither/],
    [{ values: new Int8Array(2), nulls: new Uint8Array(1) }, {}, /nulls of column "x"/],
    [[1, 2], { label: "class" }, /no column "class" for label/],
    [[1, 2], { group: "fold" }, /no column "fold" for group/],
    [[1, 2], { group: "label" }, /already the label/],
    [[1, 2], { categorical: ["zip"] }, /no column "zip"/],
    [[1, 2], { seed: -1 }, /seed/],
    [[1, 2], { seed: 0.5 }, /seed/],
    [[1, 2], { scale: "unit" as "none" }, /not "unit"/],
  ];
  for (const [x, more, message] of cases) {
    const upload = () => new Upload({ label: [0, 1], x } as Table, { ...job, ...more });
    assert.throws(upload, { code: Code.INVALID_ARGUMENT, message });
  }
});

const spoilers: Record<string, (reply: ReturnType<typeof goodReply>) => unknown> = {
  "no report": ({ parts }) => parts.pop(),
  "no sizes": ({ parts }) => parts.shift(),
  "no kept rows": ({ parts }) => parts.splice(1, 1),
  "missing rows": ({ parts }) => parts.splice(2, 1),
  "extra rows": ({ parts }) => parts.push(parts[2]),
  "two sizes": ({ parts }) => parts.push(parts[0]),
  "too many rows": ({ sizes }) => (sizes.addedRows = 2 ** 31),
  "a wrong kept count": ({ kept }) => (kept.bitmap[0] = 1),
  "no parent": ({ rows }) => (rows.parents = int32(-1)),
  "a far partner": ({ rows }) => (rows.partners = int32(3)),
  "short lineage": ({ rows }) => (rows.parents = new Uint8Array()),
  "a missing column": ({ columns }) => columns.pop(),
  "short values": ({ columns }) => (columns[0].values = int32(0)),
  "a bool of 2": ({ columns }) => (columns[1].values[0] = 2),
  "an unexpected null": ({ columns }) => (columns[1].validity = Uint8Array.of(0)),
  "an unknown string": ({ columns }) => (columns[2].values = int32(2)),
};
for (const [name, spoil] of Object.entries(spoilers)) {
  await test(`refuses a reply with ${name}`, async (t) => {
    const reply = goodReply();
    spoil(reply);
    const { connect } = await serve(t, () => reply);
    await assert.rejects(connect().resample(smallTable, job), { reason: "MALFORMED_REPLY" });
  });
}

for (const [name, ending, attempts] of [
  ["unavailable", { code: Code.UNAVAILABLE }, 5],
  ["busy", busy(1), 5],
  ["busy past the deadline", busy(3_600_000), 1],
  ["too large", { code: Code.RESOURCE_EXHAUSTED }, 1],
  ["internal", { code: Code.INTERNAL }, 1],
] as const) {
  await test(`makes ${attempts} attempts when ${name}`, async (t) => {
    const { connect, uploads } = await serve(t, () => ({ ...goodReply(), ending }));
    const call = connect().resample(smallTable, { ...job, timeoutMs: 60_000 });
    await assert.rejects(call, { name: "IsoclassError", code: ending.code });
    assert.equal(uploads.length, attempts);
  });
}

await test("a timeout ends a silent call", async (t) => {
  const { connect } = await serve(t, () => {});
  const call = connect().resample(smallTable, { ...job, timeoutMs: 50 });
  await assert.rejects(call, { code: Code.DEADLINE_EXCEEDED });
});

await test("a signal ends a call", async (t) => {
  const controller = new AbortController();
  const { connect } = await serve(t, () => controller.abort());
  const call = connect().resample(smallTable, { ...job, signal: controller.signal });
  await assert.rejects(call, { code: Code.CANCELLED });
});

await test("a signal ends a wait", async () => {
  const failure = new IsoclassError(Code.UNAVAILABLE, "", { retryDelayMs: 3_600_000 });
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  const call = retry({ signal: controller.signal }, 1, () => Promise.reject(failure));
  await assert.rejects(call, { code: Code.CANCELLED });
});

await test("unreadable details leave the status", () => {
  const metadata = busy(1).metadata!;
  metadata.set("grpc-status-details-bin", Buffer.of(255));
  assert.equal(fromStatus({ code: Code.ABORTED, details: "", metadata }).code, Code.ABORTED);
});

await test("sends a token by TLS to a trusted server only", async (t) => {
  const pem = certificate();
  const identity = ServerCredentials.createSsl(null, [{ private_key: pem, cert_chain: pem }]);
  const { connect, tokens } = await serve(t, goodReply, identity);
  const wary = connect({ tls: true, token: "secret" });
  await assert.rejects(wary.resample(smallTable, job), { code: Code.UNAVAILABLE });
  assert.deepEqual(tokens, []);
  await connect({ tls: { ca: pem }, token: "secret" }).resample(smallTable, job);
  assert.deepEqual(tokens, ["Bearer secret"]);
});

await test("allows a clear token on loopback only", () => {
  const token = "secret";
  assert.deepEqual(callMetadata("localhost:1", { token }).get("authorization"), ["Bearer secret"]);
  assert.throws(() => callMetadata("localhost.invalid:1", { token }), /needs TLS/);
  assert.throws(() => callMetadata("localhost:1", { token: "secret\n" }), /visible ASCII/);
});

await test("lists methods", async (t) => {
  const { connect } = await serve(t, () => {});
  assert.equal((await connect().listMethods())[0].name, "smote");
});
