name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python3 run.py test
      - run: python3 run.py test -m second

  # Many tests hold the default version's own messages, so other versions prove the labs and the model.
  versions:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, kubernetes: "1.33"}
          - {os: ubuntu-latest, kubernetes: "1.37"}
          - {os: ubuntu-24.04-arm, kubernetes: ""}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      SCHEDLAB_KUBERNETES: ${{ matrix.kubernetes }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python3 run.py doctor --self-test
      - run: .venv/bin/python -m benchmarks.agreement --cases 1000
      - run: python3 run.py verify --replay

  kind:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      KIND_EXPERIMENTAL_PROVIDER: docker
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install --editable '.[dev]'
      - run: schedlab doctor --cluster kind
      - run: pytest -m kind tests/kind
