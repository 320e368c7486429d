#!/bin/sh
# Usage: link_home.sh BUILD_FOLDER HOME_NAME
set -eu
cd "$1"
mkdir -p "$2" core/abi
ln -sfn ../core/api/include "$2/include"
ln -sfn ../core/abi "$2/lib"
ln -sf ../rank/libmpisim.so core/abi/libmpisim.so
