#!/bin/sh
# Makes .venv with the pinned Python packages. Quick when there is nothing to do.
# Usage: setup.sh [dev|fuzz]   (dev adds the test tools and linters, fuzz the fuzzer)
set -eu
cd "$(dirname "$0")/.."

# The Nix shell's Python has every package, and could not load compiled wheels.
[ -z "${OSMETER_NIX_PYTHON:-}" ] || exit 0

find_python() {
    for name in ${PYTHON:-} python3 python3.14 python3.13 python3.12 python3.11 python3.10; do
        if "$name" -c 'import sys, venv; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    return 1
}

create_venv() {
    if ! python=$(find_python) || ! "$python" -c 'import ensurepip' 2>/dev/null; then
        scripts/packages.sh python || true
    fi
    if ! python=$(find_python); then
        echo "osmeter: needs Python 3.10 or later. Install it, or name one with PYTHON=." >&2
        exit 2
    fi
    if "$python" -c 'import ensurepip' 2>/dev/null; then
        "$python" -m venv --clear .venv
    elif "$python" -m pip --version >/dev/null 2>&1; then
        "$python" -m venv --clear --without-pip .venv
        "$python" -m pip --python .venv/bin/python install --quiet pip
    else
        echo "osmeter: $python has neither venv nor pip. Install python3-venv, then try again." >&2
        exit 2
    fi
}

install() {
    if command -v uv >/dev/null; then
        uv pip install --quiet --compile-bytecode --python .venv/bin/python "$@"
    else
        .venv/bin/python -m pip install --quiet --disable-pip-version-check "$@"
    fi || {
        echo "osmeter: could not install the Python packages. Check the network, then try again." >&2
        exit 3
    }
}

# The folder is part of the fingerprint because a virtual environment cannot be moved.
fingerprint() { { pwd -P && cat "$@"; } | cksum; }

wanted=$(fingerprint requirements/run.txt pyproject.toml)
if [ "$(cat .venv/run.stamp 2>/dev/null)" != "$wanted" ] || [ ! -x .venv/bin/python ]; then
    echo "osmeter: installing the pinned Python packages into .venv"
    create_venv
    install --require-hashes -r requirements/run.txt
    install --no-deps --no-build-isolation --editable .
    echo "$wanted" >.venv/run.stamp
fi

[ $# -gt 0 ] || exit 0
wanted=$(fingerprint "requirements/$1.txt")
if [ "$(cat ".venv/$1.stamp" 2>/dev/null)" != "$wanted" ]; then
    echo "osmeter: installing the pinned test tools into .venv"
    install --require-hashes -r "requirements/$1.txt"
    echo "$wanted" >".venv/$1.stamp"
fi
