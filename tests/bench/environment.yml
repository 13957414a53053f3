# The peers that `./dev bench` times. Created under .envs/peers.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - imbalanced-learn=0.14.1
  - scikit-learn=1.8
  - scikit-learn-intelex=2025.11
  - pandas=3.0
  - pyarrow=24.0.0
  - matplotlib-base=3
  - pip
  - seaborn-base # for smote-variants, which `./dev bench` adds
