# The toolchains of the Go, Java and Node clients. `./dev` creates it under .envs/clients.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - go-nocgo=1.26
  - openjdk=17
  - maven=3.9
  - nodejs=22
