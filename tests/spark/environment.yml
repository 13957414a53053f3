# Spark, for the tests, the type checker and the benchmarks. `./dev` creates it under .envs/spark.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pyspark=4.1
  # As in environment.yml, so that nothing is downloaded twice.
  - python=3.12
  - pandas=3.0
  - pyarrow=24.0.0
