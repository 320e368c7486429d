-- Gaps travel as findings of this one rule, and reports list them apart.
return {
  {
    name = "not-covered", class = "gap", severity = "note",
    message = "{what}",
    explanation = [[
A gap is a check that this run needed and did not get, or behaviours that an exploration left out.
It is no fault of the program and does not change the exit status, but nothing is "proved" while
there is one. Reports list gaps under the summary, and they cannot be suppressed.]],
  },
  {
    name = "mpi-not-used", class = "lifecycle", severity = "note",
    message = "the program never called mpisim's MPI, so nothing was checked",
    notes = { "it passes because of --allow-no-mpi" },
    explanation = [[
A program that never calls MPI may not use it, may have ended before it did, or may be linked
statically to another library. That is exit status 2, since nothing has been checked. For a suite
that also starts serial tests, --allow-no-mpi makes it this note.]],
  },
}
