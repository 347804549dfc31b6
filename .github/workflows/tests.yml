name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  NO_GCE_CHECK: "true"

jobs:
  tests:
    name: Python ${{ matrix.python }}
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.15"]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # des tests rejouent les versions publiées
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: make outils
      - run: .venv/bin/atelier modele installer petit --oui
      - name: Tous les tests, les notebooks intacts et un échantillon des mutants
        run: make test-complet GENERER=--strict VERIFIER="--mutants --echantillon 5"

  derive:
    name: Dernière version d'ADK
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # des tests rejouent les versions publiées
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make outils
      - name: Remplacer les versions épinglées d'ADK par les dernières
        run: |
          .venv/bin/pip install --upgrade "google-adk[a2a,mcp,openai]" google-genai
          .venv/bin/pip freeze | grep -E '^google-(adk|genai)==' >> "$GITHUB_STEP_SUMMARY"
      - run: make test-complet
      - name: Signaler la dérive
        if: failure()
        run: echo "::warning::Le cours ne passe plus avec le dernier ADK. Les versions épinglées ne changent pas."
