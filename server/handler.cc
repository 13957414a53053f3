#include "server/handler.h"

#include "core/pipeline/working_set.h"
#include "grpcpp/impl/proto_utils.h"
#include "proto/codec/status_codec.h"

namespace isoclass {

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

absl::Status Parse(grpc::ByteBuffer& bytes, google::protobuf::MessageLite& message) {
  using Traits = grpc::SerializationTraits<google::protobuf::MessageLite>;
  if (Traits::Deserialize(&bytes, &message).ok()) return absl::OkStatus();
  const std::string_view type = message.GetTypeName();
  return InvalidField("part", "a message is not a ", type.substr(type.rfind('.') + 1),
                      ", or has a string that is not UTF-8");
}

grpc::ByteBuffer Serialize(const google::protobuf::MessageLite& message) {
  grpc::Slice slice(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

}  // namespace isoclass
