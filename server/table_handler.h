// What the RPCs share that upload a table under a header of their own.
#pragma once

#include <algorithm>
#include <span>

#include "core/base/status.h"
#include "core/pipeline/working_set.h"
#include "server/handler.h"

namespace isoclass {

// Reads the upload, and answers with response(). `kCopies` of the table are likely to be held.
template <typename Request, typename Response, int kCopies>
class TableHandler : public Handler {
 public:
  absl::Status Receive(grpc::ByteBuffer& message, UploadDecoder& upload) final {
    Request request;
    ISOCLASS_RETURN_IF_ERROR(Parse(message, request));
    if (request.has_chunk()) return upload.AddChunk(request.chunk());
    if (request.has_plain()) return upload.AddPlain(request.plain());
    if (!request.has_header()) return UploadDecoder::NoPartError();
    ISOCLASS_RETURN_IF_ERROR(upload.AddSchemaOf(request.header(), NeedsLabel()));
    return ReadJob(request, upload);
  }

  double LikelyWorkingBytes(const UploadDecoder& upload) const final {
    return kCopies * DatasetBytes(upload.table(), upload.declared_rows().value_or(0));
  }

  grpc::ByteBuffer Encode(const Progress& progress) const final {
    return SerializeProgress<Response>(progress);
  }

  grpc::ByteBuffer Next() final {
    done_ = FillPage(page_++);
    return Serialize(response_);
  }

  bool done() const final { return done_; }

 protected:
  virtual bool NeedsLabel() const { return true; }

  virtual absl::Status ReadJob(const Request& first, const UploadDecoder& upload) = 0;

  // For an answer of several messages: writes one to response(), and says whether it is the last.
  virtual bool FillPage(size_t /*page*/) { return true; }

  Response& response() { return response_; }

  // Copies a page of one of two lists of numbers, and says whether the list ends with it.
  static bool CopyPage(const auto& list, size_t page, auto& field) {
    // A number takes at most 8 bytes.
    constexpr size_t kNumbers = kChunkBytes / 16;
    const auto rest = std::span(list).subspan(std::min(page * kNumbers, list.size()));
    const auto part = rest.first(std::min(kNumbers, rest.size()));
    field.Assign(part.begin(), part.end());
    return rest.size() <= kNumbers;
  }

 private:
  Response response_;
  size_t page_ = 0;
  bool done_ = false;
};

}  // namespace isoclass
