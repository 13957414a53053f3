# Everything that builds, tests and lints isoclass. `./dev` creates it under .envs/dev.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - cxx-compiler=2.0.0
  - gxx=15.3
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  # Core
  - eigen=5.0.1
  - libabseil=20260107.1
  - libhwy=1.4.0
  - tbb-devel=2023.1
  - liblightgbm=4.7.0=cpu*
  - libsvm=337
  # Service
  - libgrpc=1.78.1
  - libprotobuf=6.33.5
  - googleapis-common-protos=1 # for google/rpc/*.proto
  - prometheus-cpp=1.3.0
  # Command line
  - cli11=2.7
  - icu=78
  - libarrow=24.0.0
  - libparquet=24.0.0
  - nlohmann_json=3.12
  - re2=2025.11.05
  # Python client
  - auditwheel=6.6
  - grpcio-status=1.78.1
  - hatchling=1.32
  - nanobind=2.12
  - patchelf=0.19
  - python-build=1.6
  # Tests
  - gtest=1.17
  - gmock=1.17
  - grpcurl=1.9
  - python=3.12
  - grpcio=1.78.1
  - hypothesis=6
  - imbalanced-learn=0.14.1
  - scikit-learn=1.8
  - pandas=3.0
  - polars=1.44
  - pyarrow=24.0.0
  - pytest=9.1
  - pytest-timeout=2
  # Linters
  - buf=1.66
  - clang-22=22.1.0 # for clang-tidy's built-in headers
  - clang-tools=22.1.0
  - mypy=1.20
  - ruff=0.16
  - shellcheck=0.11
  - types-protobuf=7
