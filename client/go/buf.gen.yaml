version: v2
clean: true
inputs:
  - directory: ../../proto
managed:
  enabled: true
  override:
    - file_option: go_package
      value: isoclass/internal/pb
plugins:
  - local: [go, tool, protoc-gen-go]
    out: internal/pb
    opt: module=isoclass/internal/pb
  - local: [go, tool, protoc-gen-go-grpc]
    out: internal/pb
    opt: module=isoclass/internal/pb
