#!/usr/bin/env bash
# Sets the project up, then scores and aligns two sentences with the default English model.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh
.venv/bin/phrasemover compare --lexicon finance \
    "Shares staged a dead cat bounce." "Stocks made a brief recovery."
