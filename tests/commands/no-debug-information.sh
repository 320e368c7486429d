#!/usr/bin/env bash
# A receive count that passes the end of its frame cannot be the size of its array.
mpisim cc -g0 "$ROOT/tests/programs/buffers/inner_blocks.c" -o app
mpisim run --json report.json -n 2 ./app
jq -e '.findings == []' report.json
