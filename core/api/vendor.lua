-- Reads the table of another MPI library's ABI, in vendors/, and pairs its constants with ours.

---@class VendorTable
---@field constants string NAME=value, as in constants.lua; a handle has its Fortran value
---@field later_constants string those that only releases after Debian 12's have
---@field user_bit integer set in the handles that we make, to keep them clear of its constants
---@field fortran_keyval_step? integer how much higher its predefined keyvals are in Fortran
---@field objects? VendorObjects if its C handles are the addresses of objects
---@field own_handles table<string, OwnHandle[]> by kind, those that the standard lacks
---@field extensions VendorExtensions
---@field modules VendorModules
---@field aliases Alias[]

---@class OwnHandle: table to use one stops the run, unless a standard one has its value
---@field name string
---@field value integer in Fortran
---@field object? string

---@class VendorExtensions: table patterns of the C names of functions that the standard lacks
---@field adopted string the standard has them now; NAME=Other if under another name
---@field answered string[][] each pattern with the functions of extensions.c, for C and Fortran
---@field refused string to call one stops the run

---@class VendorModules
---@field types string the Fortran modules that define the types of handles
---@field handles string the one that defines the handles of mpi_f08
---@field status_bytes integer

---@class VendorObjects
---@field bytes table<string, integer> by kind; executables copy the objects, so sizes must match
---@field irregular string NAME=symbol, where that is not ompi_mpi_name or ompi_mpi_op_name
---@field unknown table<string, string> by kind, patterns of objects that its mpi.h does not name
---@field f08_prefix string of the variables that hold the handles of mpi_f08

---@class Pair
---@field name string
---@field prefix? string if not MPI_
---@field ours integer
---@field theirs? integer
---@field in_fortran? boolean it follows the pair of the same name that holds for C

local api = require("api")
local list = require("list")

local vendor = {}

local HANDLE_KINDS = list.filter(list.sorted_values(api.kinds), function(kind)
  return kind.handle
end)
local WILDCARDS = {
  ["$"] = "{" .. list.join(HANDLE_KINDS, ",", function(kind) return kind.name end) .. "}",
  ["#"] = "{1,2,3,4,5,6,7,8,9,10,11,12,13,14,15}",
}

local function expand_word(word)
  local before, choices, after = word:match("^(.-)(%b{})(.*)$")
  if not before then return { word } end
  local inner = choices:sub(2, -2):gsub("%b{}", function(group) return (group:gsub(",", ";")) end)
  return list.flat_map(list.matches(inner .. ",", "([^,]*),"), function(choice)
    return expand_word(before .. choice:gsub(";", ",") .. after)
  end)
end

--- The symbols of a pattern: braces expand as in the shell, $ is each kind of handle, and # each
--- rank of a Fortran array.
---@return string[]
function vendor.expand(pattern)
  return list.flat_map(list.words((pattern:gsub("[$#]", WILDCARDS))), expand_word)
end

--- The values of a text of NAME=value.
---@return table<string, string>
function vendor.assignments(text)
  local values = {}
  for name, value in text:gmatch("(%S+)=(%S+)") do values[name] = value end
  return values
end

vendor.handle_kinds = HANDLE_KINDS

--- The kinds of constants that cross between the ABIs as integers, in the order of constants.lua.
---@type string[]
vendor.converted_kinds = {}

local members_of = {}
local NOT_CONVERTED = list.set("int offset string_room darg")
for _, group in ipairs(api.constants) do
  local kind = api.kinds[group.kind] or {}
  local is_pointer = group.type and group.type:find("%*") or kind.tool_handle
  if not is_pointer and not NOT_CONVERTED[group.kind] then
    if not members_of[group.kind] then table.insert(vendor.converted_kinds, group.kind) end
    members_of[group.kind] = list.append(members_of[group.kind] or {}, group.members)
  end
end

---@class Vendor: VendorTable
---@field values table<string, integer> as C's int holds them
---@field pairs table<string, Pair[]> by kind

---@return Vendor
function vendor.read(name)
  local read = list.merge(require("vendors." .. name), { values = {}, pairs = {} })
  for constant, text in pairs(vendor.assignments(read.constants .. read.later_constants)) do
    read.values[constant] = (math.tointeger(tonumber(text)) + 0x80000000 & 0xffffffff) - 0x80000000
  end
  for kind, members in pairs(members_of) do
    read.pairs[kind] = list.map(members, function(member)
      return { name = member.name, prefix = member.prefix, ours = member.value,
        theirs = read.values[member.name] }
    end)
  end
  list.append(read.pairs.keyval, list.map(read.pairs.keyval, function(pair)
    return read.fortran_keyval_step and pair.name ~= "KEYVAL_INVALID"
      and list.merge(pair, { theirs = pair.theirs + read.fortran_keyval_step, in_fortran = true })
  end))
  return read
end

--- The symbol of the object whose address is that handle.
---@param objects VendorObjects
function vendor.object_symbol(objects, kind, name)
  local prefix = kind == "op" and name ~= "OP_NULL" and "ompi_mpi_op_" or "ompi_mpi_"
  return vendor.assignments(objects.irregular)[name] or prefix .. name:lower()
end

return vendor
