#!/usr/bin/env bash
# A short run of each fuzzer, with the same inputs every time. tests/fuzz/run makes long ones.
programs=(messages/modes messages/completion collective/order_and_progress one_sided/causes
    file/separate-opens objects/lookup_race stories/{spawn_disconnect_order,connect_to_closed_port})
programs=("${programs[@]/#/$ROOT/tests/programs/}")
"$ROOT/tests/fuzz/gather" "$BUILD" "${programs[@]/%/.c}"

for quota in wire:700 schedule:2000 platform:1000 suppressions:1000 hostfile:1000 source:1000 \
    recording:1000 report:500 model:100 scenario:100 director:300 litmus:500 outcome:500 \
    make-rule:1000 mpiexec:1000 site:500 counts:300 submission:100; do
    "$BUILD/fuzz" "${quota%:*}" "${quota#*:}" "seeds/${quota%:*}"/*
done
