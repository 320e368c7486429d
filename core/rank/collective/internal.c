/* internal.c: the collectives of core/rank/collective/internal.h, which move no data of the
 * program's. */
#include "core/rank/collective/exchange.h"
#include "core/rank/transport/link.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct meeting_request {
    struct request request;
    struct share share;
    const char *argument;
};

static int start_meeting(struct request *request)
{
    const struct meeting_request *meeting = (const struct meeting_request *)request;
    struct entry entry = link_entry(ENTRY_COLLECTIVE);
    entry.collective = meeting->share;
    if (meeting->argument)
        entry.payload = link_payload_from(meeting->argument, strlen(meeting->argument));
    request_submit(request, &entry);
    return MPI_SUCCESS;
}

static const struct request_class meeting_class = {.size = sizeof(struct meeting_request),
                                                   .start = start_meeting};

int collective_meet(struct comm *comm, enum meeting meeting, const struct agreement *agreement,
                    struct form form)
{
    if (meeting == MEETING_OF_SIDES && link_settings()->former.meets_once)
        return MPI_SUCCESS;
    struct meeting_request *request = request_new(&meeting_class, &comm->object);
    request->share = share_begin(comm, meeting == MEETING_MUST_WAIT ? PATTERN_JOIN : PATTERN_MEET);
    if (meeting == MEETING_OF_SIDES)
        request->share.flags = SHARE_ANY_CALL;
    if (agreement) {
        request->argument = agreement->argument;
        size_t essential = agreement->bytes - agreement->detail_bytes;
        request->share.digest =
            XXH3_64bits(agreement->same, essential) << DIGEST_DETAIL_BITS |
            XXH3_64bits(agreement->same, agreement->bytes) >> (64 - DIGEST_DETAIL_BITS);
    }
    return request_launch(&request->request, form);
}

int collective_gather(struct comm *comm, const void *mine, size_t bytes, struct payload *all)
{
    struct entry entry = link_entry(ENTRY_COLLECTIVE);
    entry.collective = share_begin(comm, PATTERN_SHARE);
    entry.collective.flags = SHARE_SENDS | SHARE_RECEIVES;
    entry.collective.send.bytes = entry.collective.receive.bytes = (int64_t)bytes;
    entry.payload = link_payload_from(mine, bytes);
    struct completion result = request_perform(&entry);
    *all = result.payload;
    return result.error;
}

int collective_share(struct comm *comm, const void *mine, size_t bytes, void *all)
{
    struct payload gathered;
    int error = collective_gather(comm, mine, bytes, &gathered);
    if (gathered.bytes > 0)
        memcpy(all, payload_data(link_heap(), &gathered), gathered.bytes);
    payload_release(link_heap(), &gathered);
    return error;
}

int collective_spread(struct comm *comm, int root, struct payload *payload)
{
    struct entry entry = link_entry(ENTRY_COLLECTIVE);
    entry.collective = share_begin(comm, PATTERN_SPREAD);
    entry.collective.root = root;
    entry.collective.flags = SHARE_RECEIVES;
    if (comm->rank == root) {
        entry.collective.send.bytes = (int64_t)payload->bytes;
        entry.payload = *payload;
    }
    struct completion result = request_perform(&entry);
    *payload = result.payload;
    return result.error;
}
