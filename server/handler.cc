#include "server/handler.h"

#include "core/pipeline/working_set.h"
#include "google/protobuf/wire_format_lite.h"
#include "grpcpp/impl/proto_utils.h"
#include "proto/codec/status_codec.h"

namespace isoclass {
namespace {

// Two bytes on the wire can parse to sixty, before any budget hears of them.
constexpr ptrdiff_t kMaxFields = 800'000;

// Takes the fields of a message, at every depth, from `allowed`. Returns false once that is spent.
// What is malformed is left for the parser to refuse.
bool SpendFields(google::protobuf::io::CodedInputStream& in,
                 const google::protobuf::Descriptor& type, ptrdiff_t& allowed) {
  using Wire = google::protobuf::internal::WireFormatLite;
  while (const uint32_t tag = in.ReadTag()) {
    // Groups, which no message of ours has, would be skipped uncounted.
    if (--allowed < 0 || Wire::GetTagWireType(tag) == Wire::WIRETYPE_START_GROUP) return false;
    const auto* field = type.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
    if (field == nullptr || field->message_type() == nullptr ||
        Wire::GetTagWireType(tag) != Wire::WIRETYPE_LENGTH_DELIMITED) {
      if (!Wire::SkipField(&in, tag)) break;
      continue;
    }
    if (!in.IncrementRecursionDepth()) return false;
    const auto outer = in.ReadLengthAndPushLimit();
    if (!SpendFields(in, *field->message_type(), allowed)) return false;
    in.DecrementRecursionDepthAndPopLimit(outer);
  }
  return true;
}

bool HasTooManyFields(grpc::ByteBuffer& bytes, const google::protobuf::Descriptor& type) {
  ptrdiff_t allowed = kMaxFields;
  if (std::cmp_less_equal(bytes.Length(), 2 * allowed)) return false;
  grpc::ProtoBufferReader reader(&bytes);
  google::protobuf::io::CodedInputStream in(&reader);
  return !SpendFields(in, type, allowed);
}

}  // namespace

double Handler::LikelyWorkingBytes(const UploadDecoder& upload) const {
  return LikelyWorkingSet(upload.plan(), upload.table().WithRole(Role::kFeature),
                          upload.declared_rows().value_or(0));
}

bool Handler::IsQuick(const Table& table) const {
  constexpr size_t kFewCells = 250'000;
  return table.rows * table.columns.size() <= kFewCells;
}

bool Handler::IsTiny(const Table& table) const {
  constexpr size_t kVeryFewCells = 40'000;
  return IsQuick(table) && table.rows * table.columns.size() <= kVeryFewCells;
}

absl::Status Parse(grpc::ByteBuffer& bytes, google::protobuf::Message& message) {
  if (HasTooManyFields(bytes, *message.GetDescriptor())) {
    return InvalidField("part", "a message has over ", kMaxFields,
                        " fields; send fewer rows in each");
  }
  using Traits = grpc::SerializationTraits<google::protobuf::MessageLite>;
  if (Traits::Deserialize(&bytes, &message).ok()) return absl::OkStatus();
  return InvalidField("part", "a message is not a ", message.GetDescriptor()->name(),
                      ", or has a string that is not UTF-8");
}

grpc::ByteBuffer Serialize(const google::protobuf::MessageLite& message) {
  grpc::Slice slice(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

}  // namespace isoclass
