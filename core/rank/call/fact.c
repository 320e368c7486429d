#include "core/rank/call/fact.h"

#include "core/rank/call/call.h"
#include "core/rank/call/subject.h"
#include "core/rank/comm/comm.h"
#include "core/rank/transport/link.h"

void fact_tell(enum fact_action action, const struct object *object, const struct object *keyval)
{
    if (!link_is_open() || (action != FACT_NAMED && !link_settings()->shown))
        return;
    struct entry entry = link_entry(ENTRY_FACT);
    entry.fact = (struct fact){
        .action = action,
        .handle = object->handle,
        .keyval = keyval ? keyval->handle : 0,
        .keyval_site = keyval ? keyval->made_at : 0,
        .context = object->kind == OBJECT_COMM ? ((const struct comm *)object)->context
                                               : subject_of_object(object).context,
    };
    entry.payload = link_payload_of_words(
        ARGUMENTS(object_type_name(object->kind), object->name ? object->name : ""));
    link_write(&entry);
}
