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
}
