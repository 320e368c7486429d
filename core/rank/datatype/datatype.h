/* datatype.h: MPI datatypes, and moving data between their layout and a packed stream. */
#ifndef MPISIM_DATATYPE_H
#define MPISIM_DATATYPE_H

#include "core/rank/call/call.h"

/* How deeply constructors may be nested; each dimension of a subarray or darray counts too. */
enum { DATATYPE_DEPTH_LIMIT = 2000 };

struct datatype {
    struct object object;
    int64_t size; /* of the data in one element */
    int64_t lb, extent, true_lb, true_extent;
    bool committed;
    bool dense;     /* any number of elements is one run of bytes, in order, from true_lb on */
    uint32_t basic; /* the ABI value of the one predefined type that it is made of, or 0 */
    bool permanent; /* predefined, though perhaps unnamed: it is never freed, and is no leak */
    struct typemap *map;
    struct recipe *recipe; /* NULL for a named type */
};

/* A buffer argument: `count` elements of `type` at `address`, which may be MPI_BOTTOM. */
struct buffer {
    void *address;
    int64_t count;
    struct datatype *type;
};

static inline int64_t buffer_bytes(struct buffer buffer)
{
    return buffer.count * buffer.type->size;
}

/* Predefines the basic datatypes and operations. */
void datatype_setup(void);

/* The object behind a predefined handle such as MPI_BYTE. */
struct datatype *datatype_predefined(MPI_Datatype handle);

/* Copy `bytes` of the packed stream, from position `skip` on. Either may cut an element. */
void buffer_pack(struct buffer buffer, int64_t skip, int64_t bytes, void *stream);
void buffer_unpack(struct buffer buffer, int64_t skip, int64_t bytes, const void *stream);

/* Visits the runs of bytes behind that part of the stream, in its order, while `visit` returns
 * true. An address is buffer.address plus the displacement. Returns false if it was stopped. */
typedef bool run_visitor(void *context, intptr_t address, int64_t bytes);
bool buffer_visit(struct buffer buffer, int64_t skip, int64_t bytes, run_visitor *visit,
                  void *context);

/* The same, but each run holds only one basic type, whose ABI value is `basic`. */
typedef bool typed_run_visitor(void *context, intptr_t address, int64_t bytes, uint32_t basic);
bool buffer_visit_typed(struct buffer buffer, int64_t skip, int64_t bytes, typed_run_visitor *visit,
                        void *context);

/* Whether its size and displacements fit in 64 bits, as all functions here assume. */
bool buffer_is_measurable(struct buffer buffer);

/* The displacements of the buffer's lowest byte and of the one after its highest. */
struct byte_span {
    int64_t start, end;
};
struct byte_span buffer_span(struct buffer buffer);

/* The signature of the first `bytes` of a stream of such elements. */
struct signature datatype_signature(const struct datatype *type, int64_t bytes);

/* Whether the first `bytes` of such a stream end inside a basic type. */
bool datatype_is_cut(const struct datatype *type, int64_t bytes);

/* Whether some byte belongs to the buffer twice, which only a send may allow. */
bool buffer_overlaps_itself(struct buffer buffer);

/* The name for a finding: its own, or its constructor's. */
const char *datatype_name(const struct datatype *type);

#endif
