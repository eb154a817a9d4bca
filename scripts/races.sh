#!/usr/bin/env bash
# scripts/races.sh PYTHON: runs the solver's and the studio's tests on the program of the preset `races`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
reports=$PWD/build-races/reports
rm -rf "$reports"
mkdir "$reports"
export GAMBOL_PROGRAM=$PWD/build-races/bin/gambol PYTHONDONTWRITEBYTECODE=1
# Reports go to files, since tests read the program's standard error and some kill it.
TSAN_OPTIONS="log_path=$reports/race external_symbolizer_path=$(command -v llvm-symbolizer-19)"
export TSAN_OPTIONS

status=0
"$1" -m pytest -q tests/e2e/test_{graph,solve,relations,ground,crowds,studio_server}.py || status=1
npx --no-install playwright test --config studio '/(shot|clips|player|correct|diff|stage|share)\.spec' || status=1
if grep -rh '^SUMMARY' "$reports" | sort | uniq -c | grep .; then
  echo "The reports are in $reports" >&2
  status=1
fi
exit "$status"
