import { create, type DescField, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

import { ResampleRequestSchema } from "./gen/isoclass/v1/service_pb.js";
import { ChunkSchema, ColumnChunkSchema } from "./gen/isoclass/v1/table_pb.js";

export type Request = MessageInitShape<typeof ResampleRequestSchema>;

function lengthOf(pieces: Uint8Array[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

/**
 * Returns the serializer of one upload. `toBinary` would copy each cell five times over as its
 * buffer grows, so chunks of rows are framed here and copied once. Their buffer is reused: a stream
 * asks for a message only when it has written the one before.
 */
export function uploadSerializer(): (request: Request) => Buffer {
  const writer = new BinaryWriter();
  const field = ({ number }: DescField, pieces: Uint8Array[]) => [
    writer.tag(number, WireType.LengthDelimited).uint32(lengthOf(pieces)).finish(),
    ...pieces,
  ];
  let buffer = Buffer.alloc(0);
  return (request) => {
    const { rowCount, columns = [] } = request.part?.case === "chunk" ? request.part.value : {};
    if (!rowCount) {
      return Buffer.from(toBinary(ResampleRequestSchema, create(ResampleRequestSchema, request)));
    }
    const cells = columns.flatMap(({ values, validity }) =>
      field(ChunkSchema.field.columns, [
        ...(values ? field(ColumnChunkSchema.field.values, [values]) : []),
        ...(validity ? field(ColumnChunkSchema.field.validity, [validity]) : []),
      ]),
    );
    const count = toBinary(ChunkSchema, create(ChunkSchema, { rowCount }));
    const pieces = field(ResampleRequestSchema.field.chunk, [count, ...cells]);
    if (buffer.length < lengthOf(pieces)) buffer = Buffer.alloc(lengthOf(pieces));
    let end = 0;
    for (const piece of pieces) {
      buffer.set(piece, end);
      end += piece.length;
    }
    return buffer.subarray(0, end);
  };
}
