import { execFileSync } from "node:child_process";
import type { TestContext } from "node:test";
import { promisify } from "node:util";

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { anyPack, durationFromMs } from "@bufbuild/protobuf/wkt";
import * as grpc from "@grpc/grpc-js";

import { RetryInfoSchema } from "../src/gen/error_details_pb.js";
import { StatusSchema } from "../src/gen/status_pb.js";
import * as pb from "../src/gen/isoclass/v1/service_pb.js";
import { Client, type ClientOptions } from "../src/index.js";

type Ending = Partial<grpc.StatusObject>;
/** Without an answer, the call stays silent. */
type Answer = (attempt: number) => { parts?: pb.ResampleResponse[]; ending?: Ending } | void;

/** A server on loopback that reads each upload, then sends the answer for that attempt. */
export async function serve(
  test: TestContext,
  answer: Answer,
  credentials = grpc.ServerCredentials.createInsecure(),
) {
  const uploads: pb.ResampleRequest[][] = [];
  const tokens: grpc.MetadataValue[] = [];
  const resample = (call: grpc.ServerDuplexStream<Buffer, Uint8Array>) => {
    const upload: pb.ResampleRequest[] = [];
    tokens.push(...call.metadata.get("authorization"));
    call.on("data", (bytes: Buffer) => upload.push(fromBinary(pb.ResampleRequestSchema, bytes)));
    call.on("end", () => {
      const script = answer(uploads.push(upload));
      if (!script) return;
      for (const part of script.parts ?? []) call.write(toBinary(pb.ResampleResponseSchema, part));
      if (script.ending) call.emit("error", script.ending);
      else call.end();
    });
  };
  const listMethods: grpc.handleUnaryCall<Buffer, Uint8Array> = (_, respond) => {
    const response = create(pb.ListMethodsResponseSchema, { methods: [{ name: "smote" }] });
    respond(null, toBinary(pb.ListMethodsResponseSchema, response));
  };
  const server = new grpc.Server();
  const raw = (bytes: Uint8Array) => Buffer.from(bytes);
  server.register("/isoclass.v1.IsoclassService/Resample", resample, raw, raw, "bidi");
  server.register("/isoclass.v1.IsoclassService/ListMethods", listMethods, raw, raw, "unary");
  const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", credentials);
  test.after(() => server.forceShutdown());
  const connect = (options: ClientOptions = {}) => {
    const client = new Client(`${options.tls ? "localhost" : "127.0.0.1"}:${port}`, {
      backoffMs: 1,
      ...options,
    });
    test.after(() => client.close());
    return client;
  };
  return { uploads, tokens, connect };
}

/** A new self-signed certificate for localhost and its key, in one PEM text. */
export function certificate(): Buffer {
  const key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout -";
  const command = `req -x509 ${key} -subj /CN=localhost -addext subjectAltName=DNS:localhost`;
  return execFileSync("openssl", command.split(" "), { stdio: "pipe" });
}

export function busy(delayMs: number): Ending {
  const retry = create(RetryInfoSchema, { retryDelay: durationFromMs(delayMs) });
  const details = create(StatusSchema, { details: [anyPack(RetryInfoSchema, retry)] });
  const metadata = new grpc.Metadata();
  metadata.set("grpc-status-details-bin", Buffer.from(toBinary(StatusSchema, details)));
  return { code: grpc.status.RESOURCE_EXHAUSTED, metadata };
}

export const smallTable = { n: [10, 20, null], flag: [true, false, true], label: ["a", "a", "b"] };

export const int32 = (value: number) => new Uint8Array(Int32Array.of(value).buffer);

/** Drops row 1 of `smallTable` and adds a row from row 2. `parts` shares the other members. */
export function goodReply() {
  const cells = [
    { values: new Uint8Array(8), validity: Uint8Array.of(0) },
    { values: Uint8Array.of(1) },
    { values: int32(1) },
  ];
  const sizes = create(pb.SizesSchema, { keptRows: 2, addedRows: 1 });
  const kept = create(pb.KeptRowsSchema, { rowCount: 3, bitmap: Uint8Array.of(0b101) });
  const form = { case: "chunk", value: { rowCount: 1, columns: cells } } as const;
  const lineage = { synthetic: true, parents: int32(2), partners: int32(0) };
  const rows = create(pb.OutputRowsSchema, { form, ...lineage });
  const parts = [
    create(pb.ResampleResponseSchema, { part: { case: "sizes", value: sizes } }),
    create(pb.ResampleResponseSchema, { part: { case: "kept", value: kept } }),
    create(pb.ResampleResponseSchema, { part: { case: "rows", value: rows } }),
    create(pb.ResampleResponseSchema, { part: { case: "report", value: { classes: ["a", "b"] } } }),
  ];
  const columns = rows.form.case === "chunk" ? rows.form.value.columns : [];
  return { parts, sizes, kept, rows, columns };
}
