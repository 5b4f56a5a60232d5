# conda supplies Python, PostgreSQL and Redis. pip supplies the libraries, whose conda builds are a major version behind.
name: workbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - postgresql
  - redis-server
  - pip:
      - -e .
