-- A communicator's methods for collectives. Each has a nonblocking twin, whose name starts with i.
local C = require "scenarios.lib.rank.native"
local data = require "scenarios.lib.rank.data"
local options = require "scenarios.lib.rank.options"
local requests = require "scenarios.lib.rank.request"
local schema = require "models.sandbox.schema"

local methods = {}

local DEFAULT_SLOT = 256
local root, size = options.int, schema.integer(1, 1 << 30)

---`prepare` returns the C arguments before the communicator, and a function that reads the result.
---@param name string
---@param fields table<string, schema.Kind>
---@param prepare fun(comm: mpisim.Comm, value: any, how: table): any[], function?
local function define(name, fields, prepare)
  local read = options.reader(name, fields)
  local function prepared(comm, value, given)
    local how = read(given)
    how.root, how.size = how.root or 0, how.size or DEFAULT_SLOT
    local arguments, finish = prepare(comm, value, how)
    arguments[#arguments + 1] = comm.handle
    return arguments, finish
  end

  local blocking = name:gsub("^.", string.upper)
  methods[name] = function(comm, value, given)
    local arguments, finish = prepared(comm, value, given)
    C[blocking](table.unpack(arguments))
    return finish and finish()
  end
  methods["i" .. name] = function(comm, value, given)
    local arguments, finish = prepared(comm, value, given)
    arguments[#arguments + 1] = C.OUT_HANDLE
    return requests.new(C["I" .. name](table.unpack(arguments)), arguments, finish)
  end
end

local function is_root(comm, how)
  return how.root == (comm.remote_size and C.ROOT or comm.rank)
end

local function peers(comm)
  return comm.remote_size or comm.size
end

local function slots_for_peers(comm, values, how)
  if type(values) ~= "table" then
    error("expected a list with a value for each rank", 0)
  end
  local slots = {}
  for position = 1, peers(comm) do
    slots[position] = data.to_slot(values[position], how.size)
  end
  return table.concat(slots)
end

---A collective that sends `bytes` and receives `count` slots, as a list or else as one value.
local function exchange(bytes, count, how, as_list, ...)
  local room = C.buffer(count * how.size)
  return { bytes, how.size, C.BYTE, room, how.size, C.BYTE, ... }, function()
    local values = data.from_slots(C.read(room, count * how.size), how.size)
    if as_list then
      return count > 0 and values or nil
    end
    return values[1]
  end
end

define("barrier", {}, function()
  return {}
end)

define("bcast", { root = root, size = size }, function(comm, value, how)
  local room = C.buffer(how.size, is_root(comm, how) and data.to_slot(value, how.size) or "n")
  return { room, how.size, C.BYTE, how.root }, function()
    return data.from_slots(C.read(room, how.size), how.size)[1]
  end
end)

define("gather", { root = root, size = size }, function(comm, value, how)
  local count = is_root(comm, how) and peers(comm) or 0
  return exchange(data.to_slot(value, how.size), count, how, true, how.root)
end)

define("scatter", { root = root, size = size }, function(comm, values, how)
  local bytes = is_root(comm, how) and slots_for_peers(comm, values, how) or ""
  return exchange(bytes, how.root >= 0 and 1 or 0, how, false, how.root)
end)

define("allgather", { size = size }, function(comm, value, how)
  return exchange(data.to_slot(value, how.size), peers(comm), how, true)
end)

define("alltoall", { size = size }, function(comm, values, how)
  return exchange(slots_for_peers(comm, values, how), peers(comm), how, true)
end)

local predefined = { sum = C.SUM, prod = C.PROD, min = C.MIN, max = C.MAX }
local op = schema.kind('"sum", "prod", "min", "max" or a function', function(value)
  return type(value) == "function" and value or predefined[tostring(value):lower()]
end)

---A C reduction function gets no state, so one reduction by a Lua function runs at a time.
local folding

local fold_callback = C.handle("reduce", function(from, into)
  C.protect(function()
    local left = data.from_slots(C.read(from, folding.size), folding.size)[1]
    local right = data.from_slots(C.read(into, folding.size), folding.size)[1]
    C.write(into, data.to_slot(folding.op(left, right), folding.size))
  end)
end)

---Any value, as one element of a type of its own.
local function fold(value, how, gets_result)
  if folding then
    error("only one reduction by a Lua function can be in progress", 0)
  end
  local slot, room = data.to_slot(value, how.size), C.buffer(how.size)
  local datatype = C.Type_contiguous(how.size, C.BYTE, C.OUT_HANDLE)
  local operation = C.Op_create(fold_callback, 0, C.OUT_HANDLE)
  C.Type_commit(C.BY_ADDRESS, datatype)
  folding = how
  return { slot, room, 1, datatype, operation }, function()
    folding = nil
    C.Op_free(C.BY_ADDRESS, operation)
    C.Type_free(C.BY_ADDRESS, datatype)
    if gets_result then
      return data.from_slots(C.read(room, how.size), how.size)[1]
    end
  end
end

---Without a `type`, numbers travel as doubles, so that ranks with 1 and with 1.5 agree.
local function combine(value, how, gets_result)
  local element = how.type or data.double
  local bytes, count = data.to_array(value, element)
  local room = C.buffer(#bytes)
  return { bytes, room, count, element.datatype, how.op or C.SUM }, function()
    local numbers = gets_result and data.from_array(C.read(room, #bytes), element) or {}
    for position, number in ipairs(how.type and {} or numbers) do
      numbers[position] = math.tointeger(number) or number
    end
    return gets_result and type(value) == "table" and numbers or numbers[1]
  end
end

local function reduction(value, how, gets_result)
  return (type(how.op) == "function" and fold or combine)(value, how, gets_result)
end

define("reduce", { root = root, op = op, type = data.type, size = size }, function(comm, value, how)
  local arguments, finish = reduction(value, how, is_root(comm, how))
  arguments[#arguments + 1] = how.root
  return arguments, finish
end)

for _, name in ipairs { "allreduce", "scan", "exscan" } do
  define(name, { op = op, type = data.type, size = size }, function(comm, value, how)
    return reduction(value, how, name ~= "exscan" or comm.rank > 0)
  end)
end

return methods
