import { setTimeout as sleep } from "node:timers/promises";

import { status } from "@grpc/grpc-js";

import { cancelled, invalid, IsoclassError } from "./error.js";

const MAX_ATTEMPTS = 5;

export interface CallOptions {
  /** For the whole call, retries included. There is none by default. */
  timeoutMs?: number;
  /** Cancels the call. */
  signal?: AbortSignal;
}

function isTransient({ code, retryDelayMs }: IsoclassError): boolean {
  const busy = code === status.RESOURCE_EXHAUSTED && retryDelayMs !== undefined;
  return busy || code === status.UNAVAILABLE;
}

/**
 * Restarts a whole call while the server is unavailable or busy, since gRPC's own retry replays
 * only small uploads. If a wait would outlast the deadline, the last failure is thrown.
 */
export async function retry<T>(
  { timeoutMs = Infinity, signal }: CallOptions,
  backoffMs: number,
  call: (deadline: number) => Promise<T>,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  if (Number.isNaN(deadline)) throw invalid("timeoutMs", "the timeout must be a number");
  for (let attempt = 1; !signal?.aborted; attempt++) {
    try {
      return await call(deadline);
    } catch (error) {
      if (!(error instanceof IsoclassError && isTransient(error))) throw error;
      const least = Math.max(backoffMs * 2 ** (attempt - 1), error.retryDelayMs ?? 0);
      const wait = Math.ceil(least * (1 + Math.random() / 2));
      if (attempt === MAX_ATTEMPTS || Date.now() + wait >= deadline) throw error;
      // Only the signal rejects this, and it also ends the loop.
      await sleep(wait, undefined, { signal }).catch(() => {});
    }
  }
  throw cancelled();
}
