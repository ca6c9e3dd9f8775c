#!/bin/sh
# Runs every linter and the type checker, and fails if any of them does.
set -u
cd "$(dirname "$0")/.." || exit
PATH="$PWD/.venv/bin:$PATH"
status=0

check() {
    echo "lint: $*" | cut -c 1-60
    "$@" </dev/null || status=1
}

files() { git ls-files --cached --others --exclude-standard -- "$@"; }

# shellcheck disable=SC2046 # no path in the project holds a space
{
    check ruff check --quiet
    check ruff format --check --quiet
    check mypy --no-error-summary $(files '*.py' ':!tests/' ':!conftest.py' ':!*/test_*.py')
    check lint-imports --no-cache --no-logo
    check shellcheck .ci/run $(files '*.sh')
    check clang-format --dry-run --Werror $(files '*.c' '*.h')
    check ansible-lint --offline -q
}
exit $status
