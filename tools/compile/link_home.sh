#!/bin/sh
# Gives the build tree a home like the installed one, made of links to where things are built.
# Usage: link_home.sh BUILD_FOLDER PROGRAM_NAME...
set -eu
cd "$1"
home=mpi
shift
mkdir -p "$home/bin" "$home/pkgconfig" core/abi
ln -sfn ../core/api/include "$home/include"
ln -sfn ../core/watch "$home/watch"
ln -sfn ../tools/record "$home/record"
ln -sfn ../core/abi "$home/lib"
ln -sf ../rank/libmpisim.so core/abi/libmpisim.so
for name; do
    ln -sf ../../mpisim "$home/bin/$name"
done
for package in tools/compile/*.pc; do
    ln -sf "../../$package" "$home/pkgconfig/"
done
