#!/bin/sh
# Locks the dependencies with uv, and copies the lock into the form that pip reads, so that the
# starter needs no uv. Arguments go to `uv lock`, as in: sh installer/lock.sh --upgrade
set -eu
cd "$(dirname "$0")/.."
uv lock "$@"
export="uv export --quiet --frozen --no-emit-project --no-header --no-annotate --no-hashes"
$export --no-dev --output-file installer/requirements.txt
$export --only-dev --output-file installer/requirements-dev.txt
