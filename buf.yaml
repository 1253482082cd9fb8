version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  ignore:
    # Its names are gRPC's.
    - proto/grpc
  ignore_only:
    # These must keep the package of Google's messages, with which they are wire-compatible.
    PACKAGE_VERSION_SUFFIX:
      - proto/google/rpc
    PACKAGE_SAME_GO_PACKAGE:
      - proto/google/rpc
breaking:
  # The strictest: generated code, JSON and the wire format all keep working.
  use:
    - FILE
  # Release 1.0.0 left these to their defaults. tests/sdk/generated_test.py holds the names.
  except:
    - FILE_SAME_CSHARP_NAMESPACE
    - FILE_SAME_GO_PACKAGE
    - FILE_SAME_JAVA_PACKAGE
