-- Windows of numbers, for one-sided communication.
local C = require "scenarios.lib.rank.native"
local data = require "scenarios.lib.rank.data"
local options = require "scenarios.lib.rank.options"
local schema = require "models.sandbox.schema"

local int = options.int

local Window = {}
Window.__index = Window

local operations = { sum = C.SUM, prod = C.PROD, min = C.MIN, max = C.MAX, replace = C.REPLACE }
local op = schema.kind('"sum", "prod", "min", "max" or "replace"', function(name)
  return operations[tostring(name):lower()]
end)

local read_window = options.reader("window", { type = data.type })
local read_put = options.reader("put", { to = int, at = int }, "to")
local read_get = options.reader("get", { from = int, at = int }, "from")
local read_accumulate = options.reader("accumulate", { to = int, at = int, op = op }, "to")

---The collector must not take memory that a transfer may still use.
local function keep(window, bytes)
  local memory = C.buffer(#bytes, bytes)
  window.buffers[#window.buffers + 1] = memory
  return memory
end

local function transfer(window, call, memory, count, rank, at, ...)
  local datatype = window.element.datatype
  call(memory, count, datatype, rank, at or 0, count, datatype, ...)
end

local function send(window, call, numbers, how, ...)
  local bytes, count = data.to_array(numbers, window.element)
  transfer(window, call, keep(window, bytes), count, how.to, how.at, ...)
end

function Window:put(numbers, given)
  send(self, C.Put, numbers, read_put(given), self.handle)
end

function Window:accumulate(numbers, given)
  local how = read_accumulate(given)
  send(self, C.Accumulate, numbers, how, how.op or C.SUM, self.handle)
end

function Window:get(given)
  local how, size = read_get(given), self.element.format:packsize()
  local memory = keep(self, ("\0"):rep(size))
  transfer(self, C.Get, memory, 1, how.from, how.at, self.handle)
  return function()
    return data.from_array(C.read(memory, size), self.element)[1]
  end
end

local function cell(window, at)
  at = options.to_int(at or 0, "place")
  if not window.base then
    error("the window has been freed", 0)
  elseif at < 0 or at >= window.count then
    error(("the window has %d cells, and none at %d"):format(window.count, at), 0)
  end
  local size = window.element.format:packsize()
  return window.base + at * size, size
end

function Window:load(at)
  return data.from_array(C.load(cell(self, at)), self.element)[1]
end

function Window:store(number, at)
  C.store(cell(self, at), (data.to_array({ number }, self.element)))
end

function Window:fence()
  C.Win_fence(0, self.handle)
end

function Window:lock(rank, shared)
  local kind = shared and C.LOCK_SHARED or C.LOCK_EXCLUSIVE
  C.Win_lock(kind, options.to_int(rank, "rank"), 0, self.handle)
end

function Window:unlock(rank)
  C.Win_unlock(options.to_int(rank, "rank"), self.handle)
end

function Window:flush(rank)
  C.Win_flush(options.to_int(rank, "rank"), self.handle)
end

function Window:free()
  C.Win_free(C.BY_ADDRESS, self.handle)
  self.base, self.buffers = nil, {}
end

local methods = {}

function methods:window(numbers, given)
  local element = read_window(given).type or data.type.read("long")
  local bytes, count = data.to_array(numbers, element)
  local base = C.address(C.reserve(#bytes + 1))
  C.write(base, bytes)
  local unit = element.format:packsize()
  local handle = C.Win_create(base, #bytes, unit, C.INFO_NULL, self.handle, C.OUT_HANDLE)
  return setmetatable(
    { handle = handle, base = base, count = count, element = element, buffers = {} }, Window)
end

return methods
