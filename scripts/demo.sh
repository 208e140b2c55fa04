#!/usr/bin/env bash
# Sets the project up, then judges two sentences and diffs two filings with the default English models.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh
.venv/bin/phrasemover compare --method claim \
    "Profit rose sharply to \$1.2 billion." "Earnings fell sharply to \$1,200 million."
.venv/bin/phrasemover diff examples/filing-2024.md examples/filing-2025.md --top 3
