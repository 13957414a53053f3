// Between the core's tables and the schema and chunks of the wire.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/table.h"
#include "isoclass/v1/table.pb.h"

namespace isoclass {

// What senders aim for: far enough below gRPC's default limit of 4 MiB, and small enough for cache.
inline constexpr size_t kChunkBytes = size_t{1} << 20;

using SchemaMessage = google::protobuf::RepeatedPtrField<v1::Column>;

SchemaMessage EncodeSchema(const Table& table);
absl::StatusOr<std::vector<Field>> DecodeSchema(const SchemaMessage& columns, bool needs_label);

// How many rows of `table` make a chunk, with their lineage.
size_t RowsPerChunk(const Table& table);

// Overwrites `chunk` with rows [first, first + count), reusing its memory.
void EncodeChunk(const Table& table, size_t first, size_t count, v1::Chunk& chunk);

// Chunks without rows that send all of the table's dictionaries.
std::vector<v1::Chunk> EncodeDictionaries(const Table& table);

// Checks that every buffer of `chunk` has the size that its row count and `table`'s types imply.
absl::Status CheckChunkSizes(const v1::Chunk& chunk, const Table& table);

// Writes a chunk that passed CheckChunkSizes to `table`, from row `at` on. The table must have room
// and the chunk's strings, and be nullable wherever the chunk has a validity bitmap.
absl::Status DecodeChunk(const v1::Chunk& chunk, Table& table, size_t at);

// A bit a flag, least significant first: 1 where the flag equals `one`.
void PackBits(std::span<const uint8_t> flags, uint8_t one, std::string& bits);
// The reverse. `bits` must be long enough.
void UnpackBits(std::string_view bits, uint8_t one, std::span<uint8_t> flags);

}  // namespace isoclass
