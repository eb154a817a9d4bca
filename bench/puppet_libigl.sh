#!/usr/bin/env bash
# Times Gambol's weights beside libigl's, on the same meshes. Arguments: 1000, 20000, or by default both.
# Needs micromamba, and gambol-bench as `./run bench` builds it. libigl takes minutes on the larger mesh.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/setup.sh

install_conda libigl igl scipy || { say "This needs micromamba, to install libigl from conda-forge."; exit 2; }
"$tools/libigl/bin/python" bench/puppet_libigl.py build/bin/gambol-bench "$@"
