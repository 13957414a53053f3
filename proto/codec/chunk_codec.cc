#include "proto/codec/chunk_codec.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

static_assert(std::endian::native == std::endian::little, "cells go on the wire as they are");

// The wire enums list the core's values in order, after UNSPECIFIED.
static_assert(v1::COLUMN_TYPE_STRING == static_cast<int>(Type::kString) + 1);
static_assert(v1::ROLE_GROUP == static_cast<int>(Role::kGroup) + 1);

std::string FieldName(size_t column, std::string_view member) {
  return absl::StrCat("chunk.columns[", column, "].", member);
}

// The first of the rows [at, at + count) whose value is not null and not below `limit`.
template <typename T>
std::optional<size_t> FirstOutOfRange(const Column& column, size_t at, size_t count, size_t limit) {
  const Cells<T> cells = column.cells<T>();
  for (size_t row = at; row < at + count; ++row) {
    if (static_cast<size_t>(cells[row]) >= limit && !cells.is_null(row)) return row;
  }
  return std::nullopt;
}

absl::Status CheckValues(const Column& column, size_t index, size_t at, size_t count) {
  const auto refuse = [&](size_t row, const auto&... problem) {
    return InvalidField(FieldName(index, "values"), "row ", row, " of column ",
                        Quoted(column.name()), problem...);
  };
  if (column.type() == Type::kString) {
    const size_t size = column.dictionary().size();
    if (const auto row = FirstOutOfRange<int32_t>(column, at, count, size)) {
      return refuse(*row, " has the code ", column.cells<int32_t>()[*row],
                    ", outside its dictionary of ", size, " strings");
    }
  } else if (column.type() == Type::kBool) {
    if (const auto row = FirstOutOfRange<uint8_t>(column, at, count, 2)) {
      return refuse(*row, " is a bool other than 0 or 1");
    }
  }
  return absl::OkStatus();
}

}  // namespace

SchemaMessage EncodeSchema(const Table& table) {
  SchemaMessage columns;
  for (const Field& field : SchemaOf(table)) {
    v1::Column* column = columns.Add();
    column->set_name(field.name);
    column->set_type(static_cast<v1::ColumnType>(static_cast<int>(field.type) + 1));
    column->set_role(static_cast<v1::Role>(static_cast<int>(field.role) + 1));
    column->set_categorical(field.categorical);
  }
  return columns;
}

absl::StatusOr<std::vector<Field>> DecodeSchema(const SchemaMessage& columns, bool needs_label) {
  std::vector<Field> fields;
  for (const v1::Column& column : columns) {
    const auto refuse = [&](std::string_view member) {
      return InvalidField(absl::StrCat("header.columns[", fields.size(), "].", member), "column ",
                          Quoted(column.name()), " needs a known ", member);
    };
    if (column.type() == v1::COLUMN_TYPE_UNSPECIFIED || !v1::ColumnType_IsValid(column.type())) {
      return refuse("type");
    }
    if (!v1::Role_IsValid(column.role())) return refuse("role");
    fields.push_back({.name = column.name(),
                      .type = static_cast<Type>(column.type() - 1),
                      .role = static_cast<Role>(std::max<int>(column.role(), 1) - 1),
                      .categorical = column.categorical()});
  }
  ISOCLASS_RETURN_IF_ERROR(AtField(ValidateSchema(fields, needs_label), "header.columns"));
  return fields;
}

size_t RowsPerChunk(const Table& table) {
  return std::max<size_t>(1, kChunkBytes / (table.RowBytes() + (2 * sizeof(RowId))));
}

void EncodeChunk(const Table& table, size_t first, size_t count, v1::Chunk& chunk) {
  chunk.Clear();
  chunk.set_row_count(count);
  for (const Column& column : table.columns) {
    v1::ColumnChunk* out = chunk.add_columns();
    const size_t width = CellBytes(column.type());
    std::string& values = *out->mutable_values();
    if (column.stride() == 1) {
      values.assign(reinterpret_cast<const char*>(column.bytes()) + (first * width), count * width);
    } else {
      values.resize(count * width);
      for (size_t i = 0; i < count; ++i) {
        std::memcpy(&values[i * width], column.bytes() + ((first + i) * column.stride() * width),
                    width);
      }
    }
    if (column.null_flags() == nullptr) continue;
    const std::span<const uint8_t> flags(column.null_flags() + first, count);
    if (std::memchr(flags.data(), 1, count) != nullptr) {
      PackBits(flags, 0, *out->mutable_validity());
    }
  }
}

std::vector<v1::Chunk> EncodeDictionaries(const Table& table) {
  constexpr size_t kFramingBytes = 4;
  std::vector<v1::Chunk> chunks;
  size_t room = 0;
  for (size_t j = 0; j < table.columns.size(); ++j) {
    for (const std::string& text : table.columns[j].dictionary()) {
      if (text.size() + kFramingBytes > room) {
        EncodeChunk(table, 0, 0, chunks.emplace_back());
        room = kChunkBytes;
      }
      chunks.back().mutable_columns(static_cast<int>(j))->add_new_strings(text);
      room -= std::min(room, text.size() + kFramingBytes);
    }
  }
  return chunks;
}

absl::Status CheckChunkSizes(const v1::Chunk& chunk, const Table& table) {
  if (std::cmp_not_equal(chunk.columns_size(), table.columns.size())) {
    return InvalidField("chunk.columns", "the chunk has ", chunk.columns_size(),
                        " columns, but the header has ", table.columns.size());
  }
  const size_t rows = chunk.row_count();
  for (size_t j = 0; j < table.columns.size(); ++j) {
    const v1::ColumnChunk& in = chunk.columns(static_cast<int>(j));
    const Column& column = table.columns[j];
    const auto refuse = [&](std::string_view member, size_t bytes, size_t wanted) {
      return InvalidField(FieldName(j, member), "column ", Quoted(column.name()), " has ", bytes,
                          " bytes, but ", rows, " rows take ", wanted);
    };
    if (const size_t wanted = rows * CellBytes(column.type()); in.values().size() != wanted) {
      return refuse("values", in.values().size(), wanted);
    }
    if (!in.validity().empty() && in.validity().size() != DivideUp(rows, 8)) {
      return refuse("validity", in.validity().size(), DivideUp(rows, 8));
    }
    if (!in.new_strings().empty() && column.type() != Type::kString) {
      return InvalidField(FieldName(j, "new_strings"), "column ", Quoted(column.name()),
                          " is not a string column");
    }
  }
  return absl::OkStatus();
}

absl::Status DecodeChunk(const v1::Chunk& chunk, Table& table, size_t at) {
  const size_t count = chunk.row_count();
  for (size_t j = 0; j < table.columns.size(); ++j) {
    const v1::ColumnChunk& in = chunk.columns(static_cast<int>(j));
    Column& column = table.columns[j];
    const size_t width = CellBytes(column.type());
    const size_t step = column.stride() * width;
    char* values = column.mutable_values<char>() + (at * step);
    if (step == width) {
      std::ranges::copy(in.values(), values);
    } else {
      for (size_t i = 0; i < count; ++i)
        std::memcpy(values + (i * step), &in.values()[i * width], width);
    }
    uint8_t* flags = column.mutable_null_flags();
    if (!in.validity().empty()) {
      if (flags == nullptr) return InvalidField(FieldName(j, "validity"), "no null is expected");
      UnpackBits(in.validity(), 0, {flags + at, count});
    } else if (flags != nullptr) {
      std::fill_n(flags + at, count, 0);
    }
    ISOCLASS_RETURN_IF_ERROR(CheckValues(column, j, at, count));
  }
  return absl::OkStatus();
}

void PackBits(std::span<const uint8_t> flags, uint8_t one, std::string& bits) {
  bits.resize(DivideUp(flags.size(), 8));
  for (size_t first = 0; first < flags.size(); first += 8) {
    unsigned byte = 0;
    for (size_t i = first; i < std::min(first + 8, flags.size()); ++i) {
      byte |= (flags[i] == one ? 1U : 0U) << (i - first);
    }
    bits[first / 8] = static_cast<char>(byte);
  }
}

void UnpackBits(std::string_view bits, uint8_t one, std::span<uint8_t> flags) {
  for (size_t i = 0; i < flags.size(); ++i) {
    flags[i] = ((static_cast<uint8_t>(bits[i / 8]) >> (i % 8)) & 1U) ^ one ^ 1U;
  }
}

}  // namespace isoclass
