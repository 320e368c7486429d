#include "core/rank/python.h"

#include "core/rank/memory.h"
#include "core/rank/site.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <uthash.h>

typedef struct PyObject PyObject;

struct method {
    const char *name;
    PyObject *(*function)(PyObject *self, PyObject *unused);
    int flags;
    const char *documentation;
};

enum { METH_NOARGS = 4 };

/* The part of Python's stable ABI that is needed: result, name and parameters. */
#define PYTHON_FUNCTIONS(EACH)                                                                     \
    EACH(int, Py_IsInitialized, (void))                                                            \
    EACH(void, Py_DecRef, (PyObject *))                                                            \
    EACH(void *, PyGILState_GetThisThreadState, (void))                                            \
    EACH(int, PyGILState_Ensure, (void))                                                           \
    EACH(void, PyGILState_Release, (int))                                                          \
    EACH(int, PyGC_Disable, (void))                                                                \
    EACH(int, PyGC_Enable, (void))                                                                 \
    EACH(void, PyErr_Fetch, (PyObject **, PyObject **, PyObject **))                               \
    EACH(void, PyErr_Restore, (PyObject *, PyObject *, PyObject *))                                \
    EACH(void, PyErr_Clear, (void))                                                                \
    EACH(PyObject *, PyThreadState_GetFrame, (void *))                                             \
    EACH(PyObject *, PyFrame_GetCode, (PyObject *))                                                \
    EACH(int, PyFrame_GetLineNumber, (PyObject *))                                                 \
    EACH(PyObject *, PyObject_GetAttr, (PyObject *, PyObject *))                                   \
    EACH(PyObject *, PyObject_CallMethod, (PyObject *, const char *, const char *, ...))           \
    EACH(PyObject *, PyUnicode_InternFromString, (const char *))                                   \
    EACH(PyObject *, PyUnicode_FromFormat, (const char *, ...))                                    \
    EACH(const char *, PyUnicode_AsUTF8AndSize, (PyObject *, ptrdiff_t *))                         \
    EACH(long, PyLong_AsLong, (PyObject *))                                                        \
    EACH(PyObject *, PyBool_FromLong, (long))                                                      \
    EACH(PyObject *, PySys_GetObject, (const char *))                                              \
    EACH(PyObject *, PyImport_ImportModule, (const char *))                                        \
    EACH(PyObject *, PyCFunction_NewEx, (struct method *, PyObject *, PyObject *))

#define DECLARE(result, name, parameters) static typeof(result parameters) *(name);
PYTHON_FUNCTIONS(DECLARE)

enum field_name { CO_FILENAME, F_BACK, TB_FRAME, TB_LINENO, TB_NEXT, FIELD_NAMES };

struct source {
    UT_hash_handle hh;
    bool is_installed;
    char path[];
};

/* Python's global lock guards these. */
static struct {
    PyObject *none, *field_names[FIELD_NAMES];
    PyObject *script; /* the outermost frame, if that is the user's */
    struct source *sources;
    struct script_position ending; /* where the script stopped, once it has */
} python;

static _Thread_local struct script_position noted;

bool python_is_loaded;

/* A new reference, or NULL in place of None. */
static PyObject *get(PyObject *object, enum field_name name)
{
    PyObject *value = PyObject_GetAttr(object, python.field_names[name]);
    if (value != python.none)
        return value;
    Py_DecRef(value);
    return NULL;
}

/* Gives up an object for the next of its chain. */
static PyObject *follow(PyObject *object, enum field_name link)
{
    PyObject *next = get(object, link);
    Py_DecRef(object);
    return next;
}

static const struct source *source_named(const char *path)
{
    struct source *source;
    HASH_FIND_STR(python.sources, path, source);
    if (source)
        return source;
    source = memory_new(1, sizeof *source + strlen(path) + 1);
    memcpy(source->path, path, strlen(path));
    /* Frozen modules and Cython's name files that are not there. */
    source->is_installed = strstr(path, "/lib/python3") || access(path, F_OK) != 0;
    HASH_ADD_STR(python.sources, path, source);
    return source;
}

static const struct source *source_of(PyObject *frame)
{
    PyObject *name = follow(PyFrame_GetCode(frame), CO_FILENAME);
    const char *path = name ? PyUnicode_AsUTF8AndSize(name, NULL) : NULL;
    const struct source *source = source_named(path ? path : "<unknown>");
    Py_DecRef(name);
    return source;
}

static struct script_position position_of(PyObject *frame)
{
    return (struct script_position){source_of(frame)->path, PyFrame_GetLineNumber(frame)};
}

/* The innermost line of the user's own, or failing that the innermost. */
static struct script_position nearest_line(void *thread)
{
    struct script_position position = {0};
    for (PyObject *frame = PyThreadState_GetFrame(thread); frame; frame = follow(frame, F_BACK)) {
        bool is_users = !source_of(frame)->is_installed;
        if (is_users || !position.file)
            position = position_of(frame);
        if (is_users) {
            Py_DecRef(frame);
            break;
        }
    }
    return position;
}

/* Test runners record the exceptions that they catch in the same place, but those have callers. */
static bool reached_the_top(PyObject *traceback)
{
    PyObject *frame = get(traceback, TB_FRAME);
    PyObject *caller = frame ? follow(frame, F_BACK) : NULL;
    Py_DecRef(caller);
    return frame && !caller;
}

/* Python has printed the exception. Left alone, the rank would now wait in MPI_Finalize. */
static _Noreturn void report_exception(PyObject *exception, PyObject *traceback)
{
    for (; traceback; traceback = get(traceback, TB_NEXT)) {
        const struct source *source = source_of(get(traceback, TB_FRAME));
        if (!source->is_installed || !python.ending.file)
            python.ending = (struct script_position){source->path,
                                                     (int)PyLong_AsLong(get(traceback, TB_LINENO))};
    }
    PyObject *text = PyUnicode_FromFormat("%.200R", exception);
    const char *message = text ? PyUnicode_AsUTF8AndSize(text, NULL) : NULL;
    mpisim_script_fails(message ? message : "an exception");
}

static PyObject *note_ending(PyObject *self, PyObject *unused)
{
    PyObject *exception = PySys_GetObject("last_value");
    PyObject *traceback = PySys_GetObject("last_traceback");
    bool is_interactive = PySys_GetObject("ps1");
    if (exception && traceback && !is_interactive && reached_the_top(traceback))
        report_exception(exception, traceback);
    if (python.script)
        python.ending = position_of(python.script);
    Py_DecRef(python.script);
    python.script = NULL;
    PyErr_Clear();
    return PyBool_FromLong(true);
}

static void keep_outermost_frame(void *thread)
{
    PyObject *frame = PyThreadState_GetFrame(thread);
    for (PyObject *caller; frame && (caller = get(frame, F_BACK)); frame = caller)
        Py_DecRef(frame);
    if (frame && source_of(frame)->is_installed)
        Py_DecRef(frame);
    else
        python.script = frame;
}

static void meet_interpreter(void *thread)
{
    static const char *const names[FIELD_NAMES] = {"co_filename", "f_back", "tb_frame", "tb_lineno",
                                                   "tb_next"};
    static struct method at_exit = {"mpisim", note_ending, METH_NOARGS};
    for (int i = 0; i < FIELD_NAMES; i++)
        python.field_names[i] = PyUnicode_InternFromString(names[i]);
    keep_outermost_frame(thread);
    PyObject *module = PyImport_ImportModule("atexit");
    if (module)
        Py_DecRef(
            PyObject_CallMethod(module, "register", "N", PyCFunction_NewEx(&at_exit, NULL, NULL)));
    Py_DecRef(module);
}

void python_note_line(void)
{
    int saved_errno = errno;
    noted.file = NULL;
    void *thread = Py_IsInitialized() ? PyGILState_GetThisThreadState() : NULL;
    if (!thread)
        return;
    int lock = PyGILState_Ensure();
    /* A collection could run any code, and a pending exception must survive. */
    bool collects = PyGC_Disable();
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);

    if (!python.field_names[0])
        meet_interpreter(thread);
    noted = nearest_line(thread);
    if (!noted.file && python.script)
        noted = position_of(python.script);

    PyErr_Restore(type, value, traceback);
    if (collects)
        PyGC_Enable();
    PyGILState_Release(lock);
    errno = saved_errno;
}

static bool locate(struct script_position *position)
{
    *position = call_current() && noted.file ? noted : python.ending;
    return position->file && position->line > 0;
}

void python_setup(void)
{
    python.none = dlsym(RTLD_DEFAULT, "_Py_NoneStruct");
#define LOOK_UP(result, name, parameters) &&((name) = dlsym(RTLD_DEFAULT, #name))
    python_is_loaded = python.none PYTHON_FUNCTIONS(LOOK_UP);
    if (python_is_loaded)
        mpisim_locate_scripts(locate, true);
    /* The program must not see the failed look-up. */
    dlerror();
}
