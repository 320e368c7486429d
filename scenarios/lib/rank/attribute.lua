-- Attributes. MPI keeps a number for each, and the Lua value stays here under that number.
local C = require "scenarios.lib.rank.native"
local comms = require "scenarios.lib.rank.comm"
local options = require "scenarios.lib.rank.options"
local schema = require "models.sandbox.schema"

local attributes = {}

local NO_CALLBACK = 0
local values, last_number = {}, 0

local function keep(value)
  last_number = last_number + 1
  values[last_number] = value
  return last_number
end

local on_copy = C.handle("copy", function(handle, key_number, number, copy_cell, keep_cell)
  local copy = C.protect(values[key_number].copy, values[number], comms.wrap(handle))
  C.write(keep_cell, ("i"):pack(copy == nil and 0 or 1))
  C.write(copy_cell, ("j"):pack(keep(copy)))
end)

local on_delete = C.handle("delete", function(handle, key_number, number)
  C.protect(values[key_number].delete, values[number], comms.wrap(handle))
  values[number] = nil
end)

local Keyval = {}
Keyval.__index = Keyval

function Keyval:free()
  C.Comm_free_keyval(C.BY_ADDRESS, self.handle)
end

local read_callbacks =
  options.reader("keyval", { copy = schema.callback, delete = schema.callback })

function attributes.keyval(given)
  local callbacks = read_callbacks(given)
  local copy, delete = callbacks.copy and on_copy, callbacks.delete and on_delete
  local handle =
    C.Comm_create_keyval(copy or NO_CALLBACK, delete or NO_CALLBACK, C.OUT_INT, keep(callbacks))
  local key = setmetatable({ handle = handle }, Keyval)
  C.adapt(key.handle)
  return key
end

local function handle_of(key)
  return getmetatable(key) == Keyval and key.handle or error("expected a key from mpi.keyval", 0)
end

---@return integer? # what MPI keeps
local function look_up(comm, key_handle)
  local number, found = C.Comm_get_attr(comm, key_handle, C.OUT_HANDLE, C.OUT_INT)
  return found ~= 0 and number or nil
end

function attributes.tag_ub()
  return (("i"):unpack(C.read(look_up(C.COMM_WORLD, C.TAG_UB), ("i"):packsize())))
end

function comms.methods:set_attr(key, value)
  C.Comm_set_attr(self.handle, handle_of(key), keep(value))
end

function comms.methods:get_attr(key)
  return values[look_up(self.handle, handle_of(key))]
end

function comms.methods:delete_attr(key)
  C.Comm_delete_attr(self.handle, handle_of(key))
end

return attributes
