# The real programs that the deployment is tested with. `./dev test` creates it under .envs/deploy.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - bubblewrap=0.11
  - docker-compose=5
  - etcd=3.4
  - kubernetes-client=1.34
  - kubernetes-helm=4
  - kubernetes-server=1.34
  - prometheus=2.34
