/* object_kind.h: the kinds of MPI object, which the bindings need without the objects. */
#ifndef MPISIM_OBJECT_KIND_H
#define MPISIM_OBJECT_KIND_H

enum object_kind {
    OBJECT_COMM = 1,
    OBJECT_GROUP,
    OBJECT_DATATYPE,
    OBJECT_OP,
    OBJECT_REQUEST,
    OBJECT_MESSAGE,
    OBJECT_INFO,
    OBJECT_ERRHANDLER,
    OBJECT_WIN,
    OBJECT_FILE,
    OBJECT_SESSION,
    OBJECT_KEYVAL,
    OBJECT_KINDS,
};

#endif
