version: v2
clean: true
inputs:
  - directory: ../../proto
  - proto_file: node_modules/google-proto-files/google/rpc/error_details.proto
  - proto_file: node_modules/google-proto-files/google/rpc/status.proto
plugins:
  - local: protoc-gen-es
    out: src/gen
    opt: [target=ts, import_extension=js]
