// Builds a table and a job from the messages of one Resample request, checking each as it comes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/job/limits.h"
#include "core/pipeline/part.h"
#include "core/pipeline/plan.h"
#include "core/table/table.h"
#include "isoclass/v1/service.pb.h"
#include "proto/codec/chunk_codec.h"

namespace isoclass {

struct Upload {
  Table table;
  Job job;
  Part part;
  bool changes_only = false;
  // Whether the rows came in the plain form.
  bool plain = false;
};

// At most the defaults, but for the strings.
struct UploadLimits {
  size_t columns = kMaxColumns;
  size_t steps = kMaxSteps;
  // Of a cell or a column's name.
  size_t string_bytes = size_t{1} << 20;
};

// Every error in a message names the field at fault. After one, the decoder is of no further use.
class UploadDecoder {
 public:
  // `reserve` is asked before the table grows. A header alone allocates no cells, and asks nothing.
  explicit UploadDecoder(const UploadLimits& limits = {}, Reserve reserve = FitsThisMachine)
      : limits_(limits), reserve_(std::move(reserve)) {}

  absl::Status Add(const v1::ResampleRequest& request);

  // For requests of other types that have the same parts.
  template <typename Header>
  absl::Status AddSchemaOf(const Header& header, bool needs_label = true) {
    return AddSchema(header.columns(),
                     header.has_row_count() ? std::optional(header.row_count()) : std::nullopt,
                     needs_label);
  }
  static absl::Status NoPartError();
  absl::Status AddChunk(const v1::Chunk& chunk);
  absl::Status AddPlain(const v1::PlainRows& plain);

  // Checks a job's steps against the catalogue and the limits.
  absl::StatusOr<Plan> PlanOf(const Job& job) const;

  // These need the header.
  const Table& table() const { return upload_.table; }
  const Plan& plan() const { return plan_; }
  std::optional<size_t> declared_rows() const { return declared_rows_; }
  // What the table takes with all its declared rows, or else with the room made so far.
  size_t bytes() const;

  absl::StatusOr<Upload> Finish() &&;

 private:
  struct Strings {
    std::shared_ptr<Dictionary> dictionary = std::make_shared<Dictionary>();
    // Only plain rows need this.
    absl::flat_hash_map<std::string, int32_t> codes;
  };

  absl::Status AddHeader(const v1::Header& header);
  absl::Status AddSchema(const SchemaMessage& columns, std::optional<uint64_t> row_count,
                         bool needs_label);
  absl::Status CheckForm(bool plain);
  absl::Status CheckString(std::string_view text, std::string_view field) const;
  absl::Status ReserveTable() const;
  absl::Status MakeRoom(size_t more_rows, std::string_view field);
  int32_t AppendString(size_t column, const std::string& text);

  UploadLimits limits_;
  Reserve reserve_;
  Plan plan_;
  bool has_header_ = false;
  bool has_form_ = false;
  std::optional<size_t> declared_rows_;
  // Its table counts the rows so far, and has room for `capacity_`.
  Upload upload_;
  size_t capacity_ = 0;
  std::vector<Strings> strings_;
  size_t string_bytes_ = 0;
  // Null flags included, from just before they are allocated.
  size_t row_bytes_ = 0;
};

}  // namespace isoclass
