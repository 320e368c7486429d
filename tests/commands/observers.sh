#!/usr/bin/env bash
# An observer reads the world through its interface, and a change to the world does not compile.
flags=$(grep -m1 '"command".*checker/order/event_log\.c' "$BUILD/compile_commands.json" |
    grep -oE -- ' -[ID][^ ]+')

compiles() {
    cat > use.c <<EOF
#include "core/world/interface/chooser.h"
void f(struct observer *observer, struct chooser *chooser, const struct operation *send) { $1; }
EOF
    # shellcheck disable=SC2086
    (cd "$BUILD" && gcc -Werror -fsyntax-only $flags "$OLDPWD/use.c")
}

compiles 'OBSERVER_SLOT(observer, send) = observer'
compiles 'world_stop(chooser->world, WORLD_GAVE_UP, NULL)'
for change in 'world_stop(observer->world, WORLD_GAVE_UP, NULL)' 'send->delay++' \
    'send->thread->process->job->size++' 'send->communicator->holds++' \
    'process_thread(world_process(observer->world, 0), 0)->clock++' \
    'world_advance(chooser->world)'; do
    if compiles "$change"; then
        echo "this compiles: $change"
        exit 1
    fi
done
