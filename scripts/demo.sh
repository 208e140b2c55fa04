#!/usr/bin/env bash
# Sets the project up, then judges two sentences, diffs two filings and checks a summary.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh
.venv/bin/phrasemover compare \
    "Profit rose sharply to \$1.2 billion." "Profit fell sharply to \$1,200 million."
.venv/bin/phrasemover diff examples/filing-2024.md examples/filing-2025.md --top 3
.venv/bin/phrasemover check examples/summary.md examples/filing-2025.md
