#!/usr/bin/env bash
# Sets the project up, then runs every check. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

# Chromium and pandoc are the tests' oracles. Where they cannot be installed, those tests skip.
if ! hash chromium pandoc 2>/dev/null && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    (apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium pandoc) >/dev/null &
fi
scripts/setup.sh "[dev]"
wait

export PATH="$PWD/.venv/bin:$PATH"
unset PYTHONDONTWRITEBYTECODE  # the tests start many processes, which should compile a module once
ruff check
ruff format --check
lint-imports
mypy
pytest -q --numprocesses 2 --dist loadfile "$@"
