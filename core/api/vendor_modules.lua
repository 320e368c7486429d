-- The data that gfortran puts into a vendor's library for its modules, and that programs refer to.
local list = require("list")
local vendor = require("vendor")

local modules = {}

--- By this number, SELECT TYPE and SAME_TYPE_AS know a type.
local function type_hash(name)
  local hash = 0
  for index = 1, #name do hash = (hash * 65599 + name:byte(index)) & 0xffffffff end
  return hash % 100000000
end

--- What a polymorphic variable needs of a type: its table, its default value and its assignment.
local function type_table(module, name, bytes)
  local type = ("%s_%s"):format(module, name)
  local fields = { type = type, prefix = ("__%s_MOD___"):format(module), bytes = bytes,
    hash = type_hash(type) }
  return (([[
EXPORT _Alignas(int) char ${prefix}def_init_${type}[${bytes}];
EXPORT void ${prefix}copy_${type}(const void *from, void *to) { memmove(to, from, ${bytes}); }
EXPORT struct fortran_type ${prefix}vtab_${type} = {.hash = ${hash}, .bytes = ${bytes},
    .initial = ${prefix}def_init_${type}, .copy = ${prefix}copy_${type}};]])
    :gsub("${(%a+)}", fields))
end

---@param abi Vendor
---@return string[]
local function type_tables(abi)
  return list.flat_map(list.words(abi.modules.types), function(module)
    return list.append({ type_table(module, "Mpi_status", abi.modules.status_bytes) },
      list.map(vendor.handle_kinds, function(kind)
        return type_table(module, "Mpi_" .. kind.name, 4)
      end))
  end)
end

---@param abi Vendor
---@return string[]
local function handles(abi)
  local lines = {}
  local function define(name, value)
    lines[#lines + 1] = ("EXPORT const int __%s_MOD_%s = %d;")
      :format(abi.modules.handles, name:lower(), value)
    lines[#lines + 1] = abi.objects and ("EXPORT int %s%s = %d;")
      :format(abi.objects.f08_prefix, name:lower():gsub("_t$", ""), value)
  end
  for _, kind in ipairs(vendor.handle_kinds) do
    for _, pair in ipairs(abi.pairs[kind.name]) do
      if pair.theirs then define((pair.prefix or "MPI_") .. pair.name, pair.theirs) end
    end
    for _, handle in ipairs(abi.own_handles[kind.name] or {}) do
      define(handle.name, handle.value)
    end
  end
  return lines
end

--- In C.
---@param abi Vendor
---@return string[]
function modules.data(abi)
  return list.append(type_tables(abi), handles(abi))
end

return modules
