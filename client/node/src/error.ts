import { fromBinary } from "@bufbuild/protobuf";
import { anyUnpack } from "@bufbuild/protobuf/wkt";
import { status, type StatusObject } from "@grpc/grpc-js";

import { BadRequestSchema, ErrorInfoSchema, RetryInfoSchema } from "./gen/error_details_pb.js";
import { StatusSchema } from "./gen/status_pb.js";

type Details = Pick<IsoclassError, "reason" | "field" | "retryDelayMs">;

/** Why a call failed. */
export class IsoclassError extends Error {
  override readonly name = "IsoclassError";
  readonly code: status;
  /** A stable word such as "STRICT_WARNING". Absent if the transport failed. */
  readonly reason?: string;
  /** The part of the request at fault, if one is. */
  readonly field?: string;
  /** The least wait that a busy server asked for. */
  readonly retryDelayMs?: number;

  constructor(code: status, message: string, details: Details = {}) {
    super(message);
    this.code = code;
    Object.assign(this, details);
  }
}

export function invalid(field: string, message: string): IsoclassError {
  return new IsoclassError(status.INVALID_ARGUMENT, message, { reason: "INVALID_ARGUMENT", field });
}

export function malformed(problem: string): IsoclassError {
  const message = `the server's reply is malformed: ${problem}`;
  return new IsoclassError(status.INTERNAL, message, { reason: "MALFORMED_REPLY" });
}

export function cancelled(): IsoclassError {
  return new IsoclassError(status.CANCELLED, "the call was cancelled");
}

function decodeDetails(encoded: Uint8Array): Details {
  const { details } = fromBinary(StatusSchema, encoded);
  const info = details.map((any) => anyUnpack(any, ErrorInfoSchema)).find(Boolean);
  const request = details.map((any) => anyUnpack(any, BadRequestSchema)).find(Boolean);
  const retry = details.map((any) => anyUnpack(any, RetryInfoSchema)).find(Boolean);
  const { seconds = 0, nanos = 0 } = retry?.retryDelay ?? {};
  return {
    reason: info?.reason,
    field: request?.fieldViolations.at(0)?.field,
    retryDelayMs: retry && Number(seconds) * 1e3 + nanos / 1e6,
  };
}

export function fromStatus({ code, details, metadata }: StatusObject): IsoclassError {
  const [encoded = Buffer.alloc(0)] = metadata.get("grpc-status-details-bin") as Buffer[];
  try {
    return new IsoclassError(code, details, decodeDetails(encoded));
  } catch {
    // Unreadable details must not hide the status itself.
    return new IsoclassError(code, details);
  }
}
