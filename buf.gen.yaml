version: v2
inputs:
  - directory: src/sdk/protocol
plugins:
  - local: protoc-gen-es
    out: src/sdk/protocol
    opt: target=ts
