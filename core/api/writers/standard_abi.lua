-- Writes the MPI_ and PMPI_ names of libmpi_abi.
local api = require("api")
local c = require("c")
local list = require("list")

---@param fn Function
local function definition_of(fn)
  local call = c.entry_call(fn, list.map(fn.parameters, function(each) return each.name end))
  return ('%s { return %s; }\n%s __attribute__((weak, alias("PMPI_%s")));')
    :format(c.prototype(fn, "PMPI_"), call, c.prototype(fn, "MPI_"), fn.name)
end

return {
  ["standard_abi.c"] = list.append({ c.BANNER, '#include "entries.h"' },
    list.map(api.functions, definition_of)),
}
