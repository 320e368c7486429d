#include "core/rank/languages/python.h"

#include "core/common/intervals.h"
#include "core/rank/call/memory.h"
#include "core/rank/call/site.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/single_threaded.h>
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

/* The part of Python's C API that is needed: result, name and parameters. */
#define PYTHON_FUNCTIONS(EACH)                                                                     \
    EACH(int, Py_IsInitialized, (void))                                                            \
    EACH(void, Py_DecRef, (PyObject *))                                                            \
    EACH(void *, PyGILState_GetThisThreadState, (void))                                            \
    EACH(int, PyGILState_Check, (void))                                                            \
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
    EACH(PyObject *, PyObject_Type, (PyObject *))                                                  \
    EACH(ptrdiff_t, PyObject_Size, (PyObject *))                                                   \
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

enum field_name {
    BASIC_SIZE,
    ITEM_SIZE,
    CO_CODE,
    CO_FILENAME,
    CO_NAME,
    F_BACK,
    TB_FRAME,
    TB_LINENO,
    TB_NEXT,
    FIELD_NAMES
};

/* What is known of a code object. It is kept alive, so that its address stays its own. */
struct code {
    UT_hash_handle hh;
    PyObject *object;
    bool is_installed;
    const char *path, *function;
    struct range instructions;
};

struct interned_name {
    UT_hash_handle hh;
    char text[];
};

/* Python's global lock guards these. */
static struct {
    PyObject *none, *field_names[FIELD_NAMES];
    PyObject *script; /* the outermost frame, if that is the user's */
    struct code *codes;
    struct interned_name *names;
    struct script_stack *ending; /* where the script stopped, once it has */
} python;

/* Allocated, since every thread of every program would pay for an array here. */
static _Thread_local struct script_stack *noted;
static pthread_key_t noted_key;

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

static const char *name_in(PyObject *code, enum field_name field)
{
    PyObject *value = get(code, field);
    const char *text = value ? PyUnicode_AsUTF8AndSize(value, NULL) : NULL;
    text = text ? text : "<unknown>";
    struct interned_name *name;
    HASH_FIND_STR(python.names, text, name);
    if (!name) {
        name = memory_new(1, sizeof *name + strlen(text) + 1);
        memcpy(name->text, text, strlen(text));
        HASH_ADD_STR(python.names, text, name);
    }
    Py_DecRef(value);
    return name->text;
}

static long number_in(PyObject *object, enum field_name field)
{
    PyObject *value = get(object, field);
    long number = value ? PyLong_AsLong(value) : 0;
    Py_DecRef(value);
    return number;
}

/* Since 3.11 they are the items at the object's end. */
static struct range instructions_in(PyObject *code)
{
    PyObject *type = PyObject_Type(code);
    PyObject *bytes = number_in(type, ITEM_SIZE) > 0 ? get(code, CO_CODE) : NULL;
    intptr_t start = (intptr_t)code + number_in(type, BASIC_SIZE);
    struct range instructions = {start, start + (bytes ? PyObject_Size(bytes) : 0)};
    Py_DecRef(bytes);
    Py_DecRef(type);
    return instructions;
}

static const struct code *code_of(PyObject *frame)
{
    PyObject *object = PyFrame_GetCode(frame);
    struct code *code;
    HASH_FIND_PTR(python.codes, &object, code);
    if (code) {
        Py_DecRef(object);
        return code;
    }
    code = memory_new(1, sizeof *code);
    const char *path = name_in(object, CO_FILENAME), *function = name_in(object, CO_NAME);
    /* Frozen modules and Cython's name files that are not there. */
    *code = (struct code){.object = object,
                          .is_installed = strstr(path, "/lib/python3") || access(path, F_OK) != 0,
                          .path = path,
                          .function = strpbrk(function, "< ") ? NULL : function,
                          .instructions = instructions_in(object)};
    HASH_ADD_PTR(python.codes, object, code);
    return code;
}

static void push(struct script_stack *stack, PyObject *frame, long line)
{
    const struct code *code = code_of(frame);
    if (line > 0 && stack->count < SCRIPT_FRAME_LIMIT)
        stack->frames[stack->count++] = (struct script_frame){code->path, code->function, line};
}

static void note_stack(void *thread)
{
    for (PyObject *frame = PyThreadState_GetFrame(thread); frame; frame = follow(frame, F_BACK))
        push(noted, frame, PyFrame_GetLineNumber(frame));
    if (noted->count == 0 && python.script)
        push(noted, python.script, PyFrame_GetLineNumber(python.script));
}

/* A traceback begins with the outermost frame. */
static void push_traceback(struct script_stack *stack, PyObject *traceback)
{
    if (!traceback)
        return;
    push_traceback(stack, get(traceback, TB_NEXT));
    push(stack, get(traceback, TB_FRAME), PyLong_AsLong(get(traceback, TB_LINENO)));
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
    push_traceback(python.ending, traceback);
    PyObject *text = PyUnicode_FromFormat("%.200R", exception);
    const char *message = text ? PyUnicode_AsUTF8AndSize(text, NULL) : NULL;
    mpisim_script_fails(message ? message : "an exception");
}

static PyObject *note_ending(PyObject *self, PyObject *unused)
{
    python.ending = memory_new(1, sizeof *python.ending);
    PyObject *exception = PySys_GetObject("last_value");
    PyObject *traceback = PySys_GetObject("last_traceback");
    bool is_interactive = PySys_GetObject("ps1");
    if (exception && traceback && !is_interactive && reached_the_top(traceback))
        report_exception(exception, traceback);
    if (python.script)
        push(python.ending, python.script, PyFrame_GetLineNumber(python.script));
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
    if (frame && code_of(frame)->is_installed)
        Py_DecRef(frame);
    else
        python.script = frame;
}

static void meet_interpreter(void *thread)
{
    static const char *const names[FIELD_NAMES] = {"__basicsize__", "__itemsize__", "co_code",
                                                   "co_filename",   "co_name",      "f_back",
                                                   "tb_frame",      "tb_lineno",    "tb_next"};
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
    if (!noted) {
        noted = memory_new(1, sizeof *noted);
        pthread_setspecific(noted_key, noted);
    }
    noted->count = 0;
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
    note_stack(thread);

    PyErr_Restore(type, value, traceback);
    if (collects)
        PyGC_Enable();
    PyGILState_Release(lock);
    errno = saved_errno;
}

void python_note_line_if_running(void)
{
    if (__libc_single_threaded || PyGILState_Check())
        python_note_line();
    else if (noted)
        noted->count = 0;
}

void python_note_crash(void)
{
    python_note_line();
    if (noted->count > 0)
        python.ending = noted;
}

void python_blank_instructions(char *copy, const char *original, size_t bytes)
{
    intptr_t first = (intptr_t)original;
    for (const struct code *code = python.codes; code; code = code->hh.next) {
        int64_t start = larger(code->instructions.start - first, 0);
        int64_t end = smaller(code->instructions.end - first, (int64_t)bytes);
        if (start < end)
            memset(copy + start, 0, (size_t)(end - start));
    }
}

static struct script_stack *locate(void)
{
    struct script_stack *stack = call_current() && noted && noted->count ? noted : python.ending;
    return stack && stack->count ? stack : NULL;
}

static void forget_noted(void *stack)
{
    free(stack);
    noted = NULL;
}

void python_setup(void)
{
    python.none = dlsym(RTLD_DEFAULT, "_Py_NoneStruct");
#define LOOK_UP(result, name, parameters) &&((name) = dlsym(RTLD_DEFAULT, #name))
    python_is_loaded = python.none PYTHON_FUNCTIONS(LOOK_UP);
    if (python_is_loaded) {
        pthread_key_create(&noted_key, forget_noted);
        mpisim_locate_scripts(locate, Py_IsInitialized);
    }
    /* The program must not see the failed look-up. */
    dlerror();
}
