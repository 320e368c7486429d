-- Writes libmpisim's entry points (entries.h, entries.c) and what they call (impl.h).
local api = require("api")
local c = require("c")
local list = require("list")
local passing = require("passing")
local state_role_of = require("state_roles")

local FLAGS = list.words([[any_time starts_mpi world_model any_thread communicates no_handler
  collective finalizes receives]])

--- A request that comes in may be a persistent or partitioned one.
---@param parameter Parameter
local function leads_to_buffer(parameter)
  local kind = parameter.kind.name
  return kind == "buffer" or kind == "memory" or kind == "request" and parameter.direction ~= "out"
end

---@param fn Function
local function flags_of(fn)
  local flags = list.map(FLAGS, function(flag) return fn[flag] and "CALL_" .. flag:upper() end)
  flags[#flags + 1] = not list.find(fn.parameters, leads_to_buffer) and "CALL_HAS_NO_BUFFER" or nil
  return flags[1] and table.concat(flags, " | ") or "0"
end

--- The expressions that the call evaluates, in order, until one gives an error.
---@param fn Function
---@param passings Passing[]
local function steps_of(fn, passings)
  local steps = list.map(passings, function(each) return each.early and each.check end)
  if fn.replaced_by then
    table.insert(steps, 1, ('check_removed("MPI_%s")'):format(fn.replaced_by))
  end
  steps[#steps + 1] = fn.blames_files and "check_blame_files()" or nil
  list.append(steps, list.map(passings, function(each) return each.second and each.check end))
  return list.append(steps,
    list.map(passings, function(each) return not (each.early or each.second) and each.check end))
end

---@param fn Function
local function state_entry_of(fn)
  local role = state_role_of(fn)
  local arguments = "NULL, 0"
  if role == "STATE_START" or role == "STATE_WAIT" then
    arguments = ("(const uintptr_t[]){%s}, %d"):format(list.join(fn.parameters, ", ",
      function(parameter) return "(uintptr_t)" .. parameter.name end), #fn.parameters)
  end
  return ("state_enter(%s, __builtin_return_address(0), %s)"):format(role, arguments)
end

---@param fn Function
---@return string[]
local function body_of(fn)
  if fn.value then return { ("return %s;"):format(fn.value) } end
  local passings = passing.of(fn)
  local body = list.map(passings, function(each) return each.variable and each.variable .. ";" end)
  local function add(format, ...) body[#body + 1] = format:format(...) end

  local work = ("%s(%s)"):format(passing.impl_name(fn),
    list.join(passings, ", ", function(each) return each.argument end))
  if fn.standalone then add("if (startup_is_alone()) return %s;", work) end
  add('static const struct call_info call_info = {"MPI_%s", %s};', fn.title, flags_of(fn))
  add("struct call call;")
  add("int fault = call_begin(&call, &call_info, caller);")
  add("if (state_is_wanted() && !fault) %s;", state_entry_of(fn))
  if fn.large then add("call.large = true;") end
  for _, step in ipairs(steps_of(fn, passings)) do add("if (!fault) fault = %s;", step) end
  if fn.returns then
    add("%s value = fault ? 0 : %s;", c.result(fn), work)
    return list.append(body, { "call_end(&call, fault);",
      "if (state_is_wanted()) state_leave(fault);", "return value;" })
  end
  add("if (!fault) fault = %s;", work)
  for _, each in ipairs(passings) do
    if each.after then add("if (!fault) %s;", each.after) end
  end
  return list.append(body, { "fault = call_end(&call, fault);",
    "return state_is_wanted() ? state_leave(fault) : fault;" })
end

local function definition_of(fn)
  return ("\n%s\n{\n    %s\n}"):format(c.entry_prototype(fn), table.concat(body_of(fn), "\n    "))
end

local function header(guard, opening, declarations)
  return { c.BANNER, "#ifndef " .. guard, "#define " .. guard, "", opening,
    table.concat(declarations, "\n"), "", "#endif" }
end

return {
  ["entries.h"] = header("MPISIM_ENTRIES_H", '#include "core/common/base.h"\n\n#include <mpi.h>\n',
    list.map(api.functions, function(fn) return "EXPORT " .. c.entry_prototype(fn) .. ";" end)),
  ["impl.h"] = header("MPISIM_IMPL_H", [[
#include "core/rank/languages/callback.h"
#include "core/rank/datatype/datatype.h"

struct comm; struct errhandler; struct file; struct group; struct info; struct message; struct op;
struct request; struct session; struct win;
]], list.map(api.impls, function(row) return passing.impl_prototype(row) .. ";" end)),
  ["entries.c"] = list.append(
    { c.BANNER, '#include "entries.h"', '#include "core/rank/call/check.h"',
      '#include "core/rank/startup/startup.h"', '#include "core/rank/state/state.h"',
      '#include "impl.h"' },
    list.map(api.functions, definition_of)),
}
