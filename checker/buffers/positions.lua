-- Writes, for spelling.c, where each function takes its buffers and their datatypes.
local api = require("api")

local function datatype_after(parameters, start)
  for position = start + 1, #parameters do
    if parameters[position].kind.name == "datatype" then return position end
  end
end

local rows = {}
for _, fn in ipairs(api.functions) do
  for position, parameter in ipairs(fn.name == fn.title and fn.parameters or {}) do
    local datatype = parameter.kind.name == "buffer" and datatype_after(fn.parameters, position)
    if datatype then
      rows[#rows + 1] = ('{"MPI_%s", "%s", %d, %d},'):format(fn.name, parameter.name, position - 1,
        datatype - 1)
    end
  end
end
return { ["buffer_positions.h"] = rows }
