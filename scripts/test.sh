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
# The checks use one core, so the other compiles the solver, which both test workers need at once.
python -c 'import phrasemover as p; p.Mover({"a": (1, 0), "b": (0, 1)}).align("a", "b")' &
ruff check
ruff format --check
lint-imports
mypy
wait
pytest -q --numprocesses 2 --dist loadfile "$@"
