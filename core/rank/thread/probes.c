#include "core/rank/thread/probes.h"

#include "core/common/envelope.h"
#include "core/rank/call/call.h"
#include "core/rank/thread/sync.h"
#include "core/rank/thread/thread.h"

/* The latest few of each thread. */
enum { THREADS = 16, KEPT = 4 };

struct taking {
    uint64_t context;
    struct source_tag pattern;
    struct moment moment;
    site_id site; /* 0 if there is none */
};

static struct prober {
    struct taking probe, receive; /* the second once it has followed */
    site_id rival;
    struct taking takings[KEPT];
    unsigned taking_count;
} probers[THREADS];

static bool could_take(const struct taking *taking, const struct taking *probe)
{
    return taking->site && probe->site && taking->context == probe->context &&
           envelope_fits(taking->pattern, probe->pattern);
}

void probes_note_found(const struct entry *probe, const struct completion *message)
{
    if (thread_self->number >= THREADS)
        return;
    struct prober *own = &probers[thread_self->number];
    own->probe = (struct taking){
        probe->message.context, {message->source, message->tag}, sync_now(), probe->site};
    own->receive.site = own->rival = 0;
    for (const struct prober *other = probers; other < probers + THREADS; other++)
        for (int i = 0; i < KEPT; i++)
            if (could_take(&other->takings[i], &own->probe) &&
                !sync_has_seen(other->takings[i].moment))
                own->rival = other->takings[i].site;
}

static void report(struct prober *prober, site_id rival)
{
    call_fault_at(RULE_PROBED_MESSAGE_CAN_BE_TAKEN,
                  AT(.here = prober->receive.site, .probed = prober->probe.site,
                     .rival = rival == prober->receive.site ? 0 : rival));
    prober->probe.site = 0;
}

void probes_check_receive(const struct entry *receive)
{
    if (receive->message.mode == RECEIVE_PROBE || receive->flags & ENTRY_INTERNAL ||
        thread_self->number >= THREADS)
        return;
    struct prober *own = &probers[thread_self->number];
    struct taking taking = {receive->message.context,
                            {receive->message.peer, receive->message.tag},
                            sync_now(),
                            receive->site};
    own->takings[own->taking_count++ % KEPT] = taking;
    for (struct prober *each = probers; each < probers + THREADS; each++) {
        if (!could_take(&taking, &each->probe))
            continue;
        if (each == own && !own->receive.site) {
            own->receive = taking;
            if (own->rival)
                report(own, own->rival);
        } else if (each->receive.site && !sync_has_seen(each->receive.moment)) {
            report(each, taking.site);
        } else if (!sync_has_seen(each->probe.moment)) {
            each->rival = taking.site;
        }
    }
}
