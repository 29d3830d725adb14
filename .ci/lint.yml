# The linters, apart from environment.yml so that users need not download them.
channels:
  - conda-forge
dependencies:
  - clang=22
  - clang-tools=22
  - clang-format=22
