-- Attribute keys and their callbacks.
return {
  {
    name = "invalid-keyval", class = "attribute", severity = "error", error = "MPI_ERR_KEYVAL",
    standard = "7.7.5",
    message = "{call} was given {key}, which is not a key for an {kind}",
    labels = { "not a live key" },
    help = "create the key before its first use, and free it after its last",
    explanation = [[
A key comes from MPI_Comm_create_keyval or its window and datatype forms. Freeing it sets the
variable to MPI_KEYVAL_INVALID, and its number ends with its last attribute. Keys belong to one
process, and cannot be sent to another.]],
  },
  {
    name = "keyval-of-other-kind", class = "attribute", severity = "error",
    error = "MPI_ERR_KEYVAL", standard = "7.7.5",
    message = "{call} was given a key that is for an {made_for}, not an {used_on}",
    labels = { "used here", { made = "the key was made here" } },
    explanation = [[
Communicators, windows and datatypes each have their own keys, because their callbacks take
different handles.]],
  },
  {
    name = "predefined-attribute-changed", class = "attribute", severity = "error",
    error = "MPI_ERR_KEYVAL", standard = "9.1.2",
    message = "{call} was given a predefined key, which can only be read",
    labels = { "this key belongs to MPI" },
    explanation = [[
Attributes such as MPI_TAG_UB describe the library. A program may not set or delete them, or
free their keys.]],
  },
  {
    name = "keyval-freed-twice", class = "attribute", severity = "warning",
    standard = "7.7.2",
    message = "{call} was given a key that has already been freed",
    labels = { "freed again here", { freed = "first freed here" } },
    help = "free each key once",
    explanation = [[
A freed key lives on until its last attribute is deleted, so a second free through a saved copy
often goes unnoticed. Once that attribute is gone, the same call fails, or frees a key that
someone else has made since.]],
  },
  {
    name = "callback-failed", class = "attribute", severity = "error",
    standard = "7.7.2",
    message = "a {role} callback returned {code} instead of MPI_SUCCESS, so {call} fails",
    labels = { "the callback runs inside this call", { callback = "this is the callback" } },
    help = "return MPI_SUCCESS on every path",
    explanation = [[
A copy or delete callback that returns anything but MPI_SUCCESS makes the call that ran it
erroneous, and the state of the object is then unspecified. A copy callback that only wants to
leave the attribute off the duplicate sets its flag to 0 instead.]],
  },
}
