#!/usr/bin/env bash
# Makes .venv and installs the project into it, with the extras given, such as "[dev]".
set -euo pipefail
cd "$(dirname "$0")/.."
extras="${1:-}"

stamp=".venv/.installed$extras"
if cmp -s pyproject.toml "$stamp"; then
    exit 0
fi
python="${PYTHON:-python3}"
"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed")'
[ -x .venv/bin/pip ] || "$python" -m venv .venv
echo "Installing phrasemover$extras into .venv" >&2
.venv/bin/pip install --quiet --editable .
# Little of the extras is ever imported, so compiling all their modules would only waste minutes.
# The tests' release of torch, unless one is there: its CPU build is enough.
if [ "$extras" = "[dev]" ] && ! .venv/bin/pip show --quiet torch 2>/dev/null; then
    .venv/bin/pip install --quiet --no-compile "torch==2.13.0"
fi
[ -z "$extras" ] || .venv/bin/pip install --quiet --no-compile --editable ".$extras"
cp pyproject.toml "$stamp"
