export { status as Code } from "@grpc/grpc-js";
export type { ClientOptions, TlsOptions } from "./channel.js";
export { Client } from "./client.js";
export { IsoclassError } from "./error.js";
export type { Report, StepReport, Warning } from "./gen/isoclass/v1/report_pb.js";
export { type Method, type Parameter, ParameterType } from "./gen/isoclass/v1/service_pb.js";
export type { CallOptions } from "./retry.js";
export type { Column, Job, Lineage, NullableArray, NumberArray, Result, Table } from "./types.js";
