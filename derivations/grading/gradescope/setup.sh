#!/usr/bin/env bash
# Gradescope runs this once, to build its image.
set -euo pipefail
cd "${AUTOGRADER_ROOT:-/autograder}/source"

make_environment() {
    for python in python3 python3.13 python3.12 python3.11; do
        if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" -m venv venv
            return
        fi
    done
    # The default image has Python 3.10, so uv fetches a newer one.
    if ! python3 -m pip --version >/dev/null 2>&1; then
        apt-get update
        apt-get install --yes python3-pip
    fi
    python3 -m pip install --quiet --target uv uv
    UV_PYTHON_INSTALL_DIR="$PWD/python" uv/bin/uv venv --seed --python 3.11 venv
}

make_environment
venv/bin/python -m pip install --quiet --requirement requirements.txt
cp -R package/. "$(venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
