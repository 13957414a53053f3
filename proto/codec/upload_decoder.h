// Builds a table and a job from the messages of one Resample request, checking each as it comes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/pipeline/job.h"
#include "core/table/table.h"
#include "isoclass/v1/service.pb.h"

namespace isoclass {

struct Upload {
  Table table;
  Job job;
  bool changes_only = false;
  // Whether the rows came in the plain form.
  bool plain = false;
};

// Every error names the field at fault. After one, the decoder is of no further use.
class UploadDecoder {
 public:
  // A table of more than `memory_limit` bytes is refused.
  explicit UploadDecoder(size_t memory_limit) : memory_limit_(memory_limit) {}

  absl::Status Add(const v1::ResampleRequest& request);

  absl::StatusOr<Upload> Finish() &&;

 private:
  struct Strings {
    std::shared_ptr<Dictionary> dictionary = std::make_shared<Dictionary>();
    // Only plain rows need this.
    absl::flat_hash_map<std::string, int32_t> codes;
  };

  absl::Status AddHeader(const v1::Header& header);
  absl::Status AddChunk(const v1::Chunk& chunk);
  absl::Status AddPlain(const v1::PlainRows& plain);

  absl::Status CheckForm(bool plain);
  absl::Status CheckMemory(size_t rows) const;
  absl::Status MakeRoom(size_t more_rows, std::string_view field);
  void Reallocate(Column& column, bool nullable) const;
  int32_t AppendString(size_t column, const std::string& text);

  size_t memory_limit_;
  bool has_header_ = false;
  bool has_form_ = false;
  std::optional<size_t> declared_rows_;
  // Its table counts the rows so far, and has room for `capacity_`.
  Upload upload_;
  size_t capacity_ = 0;
  std::vector<Strings> strings_;
  size_t string_bytes_ = 0;
};

}  // namespace isoclass
