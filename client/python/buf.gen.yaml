# Makes isoclass/v1. `./dev format` runs it, and `./dev lint` fails when the result is stale.
version: v2
plugins:
  - protoc_builtin: python
    out: .
  - protoc_builtin: pyi
    out: .
