-- What MPI may do with a reduction function of the program's own.
local labels = { "MPI may apply the function in that way here", { made = "the operation was made here" } }
local notes = {
  "when {way}, {value} is {other} and not {usual}",
  "when {fatal_way}, the function crashes, aborts or goes past the end of its arguments",
}

return {
  {
    name = "op-depends-on-pieces", class = "collective", severity = "error", standard = "6.9.5",
    family = "op-freedom",
    message = "the reduction function works only if it is given the whole buffer at once",
    labels = labels, notes = notes,
    help = "treat exactly *len elements, each by itself; make a record one element, with MPI_Type_contiguous or MPI_Type_create_struct",
    explanation = [[
A library may cut the buffer into pieces of whole elements, and call the function on each with its own
len. Libraries do so for long buffers, so a function that ignores len, or treats elements differently
by their position, passes small tests. mpisim tries single elements, in a copy of the process.]],
  },
  {
    name = "op-not-associative", class = "collective", severity = "error", standard = "6.9.5",
    family = "op-freedom",
    message = "the result of the reduction function depends on the bracketing",
    labels = labels, notes = notes,
    help = "reduce something associative, such as a sum and a count, and finish the computation afterwards",
    explanation = [[
Every reduction function is taken to be associative, whether or not it commutes. A library combines
the ranks in a tree whose shape depends on their number and places. Differences that rounding can
explain are not reported.]],
  },
  {
    name = "op-not-commutative", class = "collective", severity = "error", standard = "6.9.5",
    family = "op-freedom",
    message = "the reduction function was declared commutative, but its result depends on the order",
    labels = labels, notes = notes,
    help = "pass false as commute to MPI_Op_create, and the ranks are combined in order",
    explanation = [[
With commute set, a library may combine the ranks in any order, such as that of their arrival.
Differences that rounding can explain are not reported.]],
  },
  {
    name = "op-keeps-either-value", class = "collective", severity = "warning", standard = "6.9.5",
    family = "op-freedom",
    message = "which rank's value the reduction function keeps depends on the order",
    labels = labels, notes = notes,
    help = "break ties by a fixed rule, such as the lower index, and set every field of the result",
    explanation = [[
The function copies a value from one of its operands, and which one depends on the order or the
bracketing that the library chooses. The usual causes are a tie that is not broken, and a field that is
not copied along with the others. That is harmless only if any of the values will do; ranks may even
get different ones from MPI_Allreduce.]],
  },
}
