-- Each call waits for those that the API table names, in each form and role: a program that hangs
-- only if it does gets its deadlock finding, and its twin is clean. See tests/waits/.
local harness = require("harness")

package.path = ("%s/core/api/?.lua;%s/tests/waits/?.lua;"):format(harness.root, harness.root)
  .. package.path
local api = require("api")
local list = require("list")
local scenes = require("scenes")

local cases = {}
local source = { '#include "fixture.h"', "static void run_case(int number) { switch (number) {" }
for _, fn in ipairs(api.functions) do
  for _, word in ipairs(list.words(fn.name == fn.title and fn.waits or "")) do
    for _, scene in ipairs(scenes[word](fn)) do
      local case = list.merge(scene, { fn = fn, word = word, number = #cases + 1 })
      cases[case.number] = case
      source[#source + 1] = ("case %d: begin_case(%d, %d); %s break;"):format(case.number,
        case.waiter, case.late, case.code)
    end
  end
end
source[#source + 1] = "} end_case(); }"
harness.write("cases.c", table.concat(source, "\n") .. "\n")
local built = harness.run({ harness.build .. "/mpi/bin/mpicc", "-I", harness.root .. "/tests/waits",
  "-g0", "-o", "cases", "cases.c" })
harness.equal(built.stderr, "")

local failures = {}

local function run(model, how, chosen, ranks)
  local numbers = list.join(chosen, " ", function(case) return tostring(case.number) end)
  return harness.mpisim(("run -n %d %s ./cases %s %s"):format(ranks or 4, model, how, numbers))
end

local function fail(case, model, what, result)
  failures[#failures + 1] = ("case %d, MPI_%s, %s %s: %s: %s"):format(case.number, case.fn.name,
    case.role, model, what, result.stderr:match("[^\n]*"))
end

--- All in one run, and by halves only to name those at fault.
local function expect_clean(model, how, chosen)
  local result = run(model, how, chosen)
  if result.status == 0 and not result.stderr:find("warning[", 1, true) then return end
  local before, half = #failures, #chosen // 2
  if half > 0 then
    expect_clean(model, how, table.move(chosen, 1, half, 1, {}))
    expect_clean(model, how, table.move(chosen, half + 1, #chosen, 1, {}))
  end
  if #failures == before then fail(chosen[1], model, "not clean", result) end
end

local function expect_deadlock(model, case)
  local result = run(model, "hang", { case })
  local finding = result.stderr:match("^error%[deadlock.*") or ""
  local blamed = case.blamed or (case.fn.form or "blocking") == "blocking" and case.fn.name
  if result.status ~= 1 or finding == "" then
    fail(case, model, "no deadlock", result)
  elseif blamed and not case.fn.partitioned and not finding:find("MPI_" .. blamed, 1, true) then
    fail(case, model, "another call is blamed", result)
  end
end

local function is_local(case) return case.word == "nobody" end
local function ends_mpi(case) return case.word == "connected" end

local STRICT = "--model strict"
for _, model in ipairs({ "", STRICT }) do
  expect_clean(model, "twin", list.append(
    list.filter(cases, function(case) return not ends_mpi(case) end), list.filter(cases, ends_mpi)))
  expect_clean(model, "hang", list.filter(cases, is_local))
end
local waiting = list.filter(cases, function(case) return not is_local(case) end)
for _, case in ipairs(harness.sample(waiting, 8)) do expect_deadlock("", case) end

-- Under the strict model they really hang, so one run shows it for all, side by side.
for _, case in ipairs(list.filter(waiting, ends_mpi)) do expect_deadlock(STRICT, case) end
-- That model takes the locks of MPI_Win_lock_all only as they are needed.
local together = list.filter(harness.sample(waiting, 8), function(case)
  return not ends_mpi(case) and case.blamed ~= "Win_lock_all"
end)
local result = run(STRICT, "hang", together, 4 * #together)
harness.check(result.stderr:find("^error%[deadlock"), "no deadlock under the strict model")
for number in result.stdout:gmatch("returned in case (%d+)") do
  fail(cases[tonumber(number)], STRICT, "the call returns", result)
end
harness.check(#failures == 0, "%d of %d cases fail:\n%s", #failures, #cases,
  table.concat(failures, "\n"))
