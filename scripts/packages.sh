#!/bin/sh
# Installs the system packages that a purpose needs and this machine lacks.
# Usage: packages.sh PURPOSE...   (those of packages.tsv, a cross-check tool's program, or `run`
# for the tools that a run installs)
# Exits 1, printing the command that would do it, when it may not install them.
set -eu
tools="$(dirname "$0")/../analysis/osmeter/crosscheck_tools"
PATH="$PATH:/usr/sbin:/sbin"
[ "$(uname -s)" = Linux ] || exit 0

if command -v apt-get >/dev/null; then
    column=3 install="apt-get install -y --no-install-recommends"
elif command -v dnf >/dev/null; then
    column=4 install="dnf install -y"
else
    column=3 install=""
fi

table() {
    cat "$(dirname "$0")/packages.tsv"
    for tool in "$tools"/*.yml; do
        awk -v OFS='\t' '{ field[$1] = $2 } END {
            row = "command -v " field["program:"] OFS field["apt:"]
            row = row OFS (field["epel:"] == "true" ? "-" : field["dnf:"])
            print field["program:"], row
            if (field["installed_by_run:"] == "true") print "run", row
        }' "$tool"
    done
}

missing=$(
    for purpose in "$@"; do
        table | awk -F '\t' -v purpose="$purpose" -v column="$column" \
            '$1 == purpose && $column != "-" { print $column "\t" $2 }'
    done | while IFS="$(printf '\t')" read -r package probe; do
        sh -c "$probe" >/dev/null 2>&1 </dev/null || echo "$package"
    done | sort -u | xargs
)
[ -n "$missing" ] || exit 0

if [ -z "$install" ]; then
    echo "osmeter: missing: $missing (Debian's names). Install them with your package manager." >&2
    exit 1
elif [ "$(id -u)" = 0 ]; then
    as_root="env"
elif sudo -n true 2>/dev/null; then
    as_root="sudo -n env"
else
    echo "osmeter: missing: $missing. To install: sudo $install $missing" >&2
    exit 1
fi

echo "osmeter: installing with the system's package manager: $missing"
log=$(mktemp)
trap 'rm -f "$log"' EXIT
if [ "$column" = 3 ]; then
    install="$install -o DPkg::Lock::Timeout=300"
    $as_root apt-get update >"$log" 2>&1 || true # one dead source must not stop the rest
    sed -n 's/^debconf: //p' "$tools"/*.yml | $as_root debconf-set-selections
fi
# shellcheck disable=SC2086 # both are lists of words
if ! $as_root DEBIAN_FRONTEND=noninteractive $install $missing >>"$log" 2>&1 </dev/null; then
    tail -n 15 "$log" >&2
    echo "osmeter: that failed. To try again: sudo $install $missing" >&2
    exit 1
fi
