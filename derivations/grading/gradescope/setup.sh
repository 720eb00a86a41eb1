#!/usr/bin/env bash
# Gradescope runs this once, to build its image.
set -euo pipefail
source="${AUTOGRADER_ROOT:-/autograder}/source"

for python in python3 python3.13 python3.12 python3.11; do
    if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        "$python" -m venv "$source/venv"
        exec "$source/venv/bin/python" -m pip install --quiet "$source/package"
    fi
done

# The default image has Python 3.10, so uv fetches a newer one.
if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    apt-get install --yes python3-pip
fi
python3 -m pip install --quiet --target "$source/uv" uv
export UV_PYTHON_INSTALL_DIR="$source/python"
"$source/uv/bin/uv" venv --python 3.11 "$source/venv"
"$source/uv/bin/uv" pip install --compile-bytecode --python "$source/venv/bin/python" "$source/package"
