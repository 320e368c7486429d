-- Writes docs/reference/coverage.md.
local api = require("api")
local binding = require("fortran.binding")
local list = require("list")
local waits = require("waits")

local OPENING = [[
# MPI coverage

mpisim has every function of MPI 5.0 and the ten that MPI 3.0 removed: %d in C, each with its
`PMPI_` name. This page is generated from the API table in `core/api/functions/`. After changing
that, run `tests/run --update coverage`. A function with no implementation fails that test.

A row is one operation. Its other forms are the nonblocking, persistent and request-based ones.
"Large" means that each form also has a `_c` version, which `mpi_f08` offers under the plain name.

"Waits for" says whom the standard lets the call wait for; in the other forms, it is the completion
of the request that waits, and the `_init` call of a collective. A program that hangs if the call
does wait gets a deadlock finding. `tests/run waits` shows that for each call, form and role, except
for *jobs*, where no MPI call can hold up the other end.

| waits for | meaning |
|---|---|]]

---@param fn Function
local function fortran_of(fn)
  if fn.c_only then return "" end
  return binding.generic_name(fn) and "all three" or "`mpif.h`, `mpi`"
end

local large = {}
for _, fn in ipairs(api.functions) do large[fn.title] = binding.is_large_form(fn) end

---@param fn Function
local function row_of(fn)
  if binding.is_large_form(fn) or fn.form and fn.form ~= "blocking" then return nil end
  local forms = list.join({ "nonblocking", "persistent" }, ", ", function(form)
    return fn[form] and ("`MPI_%s`"):format(fn[form])
  end)
  return ("| `MPI_%s` | %s | %s | %s | %s |"):format(fn.name, forms, large[fn.name] and "yes" or "",
    fortran_of(fn), table.concat(list.words(fn.waits or ""), ", "))
end

local lines = { OPENING:format(#api.functions) }
local meanings = {}
for word, meaning in pairs(waits) do meanings[word] = ("| %s | %s |"):format(word, meaning) end
list.append(lines, list.sorted_values(meanings))
for _, chapter in ipairs(api.chapters) do
  local functions = list.filter(api.functions, function(fn) return fn.chapter == chapter end)
  local title = chapter:gsub("_", "-"):gsub("^.", string.upper)
  list.append(lines, { "", ("## %s (%d)"):format(title, #functions), "",
    "| function | other forms | large | Fortran | waits for |", "|---|---|---|---|---|" })
  list.append(lines, list.map(functions, row_of))
end
return { ["coverage.md"] = lines }
