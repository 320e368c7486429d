#!/usr/bin/env bash
# What lies past a limit of docs/reference/limits.md is refused at once, and in little memory.
# shellcheck source=tests/commands/faults/checks.bash
source "$ROOT/tests/commands/faults/checks.bash"
mpisim cc "$ROOT/tests/commands/faults/misbehave.c" -o app
cap=(-t 20)
! can_limit_memory || cap=(-v 1500000)

refused() {
    expect 2 "$1" limited "${cap[@]}" timeout 60 mpisim "${@:2}"
}

refused_option() {
    refused "$1" run -n 2 "${@:2}" ./app nothing
}

repeated() {
    yes "$2" | head -n "$1"
}

refused 'at most 1048576 ranks' run -n 2000000000 ./app
expect 2 'ulimit -Hn' limited -n 256 mpisim run -n 1000 ./app
! can_limit_memory || refused 'ulimit -v' run -n 1000 ./app
mapfile -t spawns < <(repeated 70 spawn)
refused generations run -n 2 ./app "${spawns[@]}"

for option in --platform --hostfile --model --scenario --suppressions; do
    refused_option '/dev/zero: the file is larger than the limit' $option /dev/zero
    refused_option 'cannot read ./missing' $option ./missing
    refused_option 'cannot read ./: Is a directory' $option ./
done
truncate -s 1G huge
refused 'larger than the limit of 512 MiB' replay huge
refused 'larger than the limit of 256 MiB' merge huge

{ echo '<platform>' && repeated 100000 '<zone id="z" routing="Full">'; } >deep.xml
refused_option 'deep.xml:[0-9]+: .*(depth|deep)' --platform deep.xml
echo '<platform><cluster radical="0-1" bw="0Bps"/></platform>' >closed.xml
refused_option 'closed.xml:1: a bandwidth must be' --platform closed.xml
repeated 100000 '[' >deep.json
refused 'deep.json:[0-9]+: .*depth' merge deep.json
{ echo return && repeated 100000 '{'; } >deep.lua
refused_option 'deep.lua:[0-9]+: .*(overflow|levels)' --model deep.lua
echo 'return { description = ("x"):rep(1 << 30) }' >greedy.lua
refused_option 'greedy.lua:1: .*memory' --model greedy.lua
echo 'node-0:99999999999999999999' >hosts
refused_option 'hosts:1: .*4194304' --hostfile hosts
printf 'mpisim schedule 1\nprogram ./app\nranks 2000000000\n' >wide.schedule
refused 'wide.schedule:3' replay wide.schedule

# Opening the pipe would block, so these show that no entity and no DTD is read.
mkfifo outside
platform='<platform version="4.1"><cluster id="c" prefix="n" suffix="" radical="0-1" speed="1Gf"
    bw="1GBps" lat="1us"/>'
echo "<!DOCTYPE platform [<!ENTITY e SYSTEM 'outside'>]>$platform&e;</platform>" >entity.xml
refused_option 'entity.xml:[0-9]+: .*entities' --platform entity.xml
echo "<!DOCTYPE platform [<!ENTITY % e SYSTEM 'outside'> %e;]>$platform</platform>" >part.xml
expect '0|2' '' timeout 60 mpisim run -n 2 --platform part.xml ./app nothing
echo "<!DOCTYPE platform SYSTEM 'outside'>$platform</platform>" >type.xml
expect 0 'no errors' timeout 60 mpisim run -n 2 --platform type.xml ./app nothing
