import { endianness } from "node:os";
import { Readable, type Writable } from "node:stream";

import { type DescMethod, fromBinary } from "@bufbuild/protobuf";
import * as grpc from "@grpc/grpc-js";

import { callMetadata, type ClientOptions, openChannel } from "./channel.js";
import { cancelled, fromStatus, IsoclassError } from "./error.js";
import {
  IsoclassService,
  type Method,
  type ResampleResponse,
} from "./gen/isoclass/v1/service_pb.js";
import { Reply } from "./reply.js";
import { type CallOptions, retry } from "./retry.js";
import { uploadSerializer } from "./serializer.js";
import type { Column, Job, Result } from "./types.js";
import { Upload } from "./upload.js";

const { resample, listMethods } = IsoclassService.method;

function pathOf(method: DescMethod): string {
  return `/${method.parent.typeName}/${method.name}`;
}

/**
 * The client of an isoclass server. Keep one for many calls: they share its connection. A call is
 * restarted while the server is unavailable or busy, and fails with an {@link IsoclassError}.
 */
export class Client {
  readonly #metadata: grpc.Metadata;
  readonly #channel: grpc.Client;
  readonly #backoffMs: number;

  /** Connects on the first call. `address` is HOST:PORT, or any other gRPC target. */
  constructor(address: string, options: ClientOptions = {}) {
    if (endianness() !== "LE") {
      const message = "the client needs a little-endian machine";
      throw new IsoclassError(grpc.status.UNIMPLEMENTED, message);
    }
    this.#metadata = callMetadata(address, options);
    this.#channel = openChannel(address, options);
    this.#backoffMs = options.backoffMs ?? 200;
  }

  /** Gives the whole result, or no part of it. The table must not change during the call. */
  async resample<T extends Record<keyof T, Column>>(
    table: T,
    job: Job & CallOptions,
  ): Promise<Result<T>> {
    const upload = new Upload(table, job);
    const answer = await this.#call<Reply>(job, (deadline, settle) => {
      const stream = this.#channel.makeBidiStreamRequest(
        pathOf(resample),
        uploadSerializer(),
        (bytes) => fromBinary(resample.output, bytes),
        this.#metadata,
        { deadline },
      );
      const reply = new Reply(upload);
      stream.on("data", (response: ResampleResponse) => {
        try {
          reply.add(response);
        } catch (error) {
          settle(error as Error);
        }
      });
      stream.on("error", (error: grpc.ServiceError) => settle(fromStatus(error)));
      // The last messages may still be queued when the status comes.
      const ended = new Promise((resolve) => stream.on("end", resolve));
      stream.on("status", ({ code }: grpc.StatusObject) => {
        if (code === grpc.status.OK) void ended.then(() => settle(reply));
      });
      Readable.from(upload.messages()).pipe(stream as Writable);
      return stream;
    });
    return answer.finish() as Result<T>;
  }

  /** Describes every method that the server has. */
  listMethods(options: CallOptions = {}): Promise<Method[]> {
    return this.#call<Method[]>(options, (deadline, settle) =>
      this.#channel.makeUnaryRequest(
        pathOf(listMethods),
        () => Buffer.alloc(0),
        (bytes) => fromBinary(listMethods.output, bytes),
        {},
        this.#metadata,
        { deadline },
        (error, response) => settle(error ? fromStatus(error) : response!.methods),
      ),
    );
  }

  /** Ends the connection. An idle one does not keep the process alive. */
  close(): void {
    this.#channel.close();
  }

  /** Runs `start` for each attempt, and cancels its call on a failure or on the caller's signal. */
  #call<T>(
    options: CallOptions,
    start: (deadline: number, settle: (outcome: T | Error) => void) => { cancel(): void },
  ): Promise<T> {
    const attempt = (deadline: number) =>
      new Promise<T>((resolve, reject) => {
        const abort = () => settle(cancelled());
        const settle = (outcome: T | Error) => {
          options.signal?.removeEventListener("abort", abort);
          if (!(outcome instanceof Error)) return resolve(outcome);
          reject(outcome);
          call.cancel();
        };
        const call = start(deadline, settle);
        options.signal?.addEventListener("abort", abort);
      });
    return retry(options, this.#backoffMs, attempt);
  }
}
