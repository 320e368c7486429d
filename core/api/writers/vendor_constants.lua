-- Writes what each vendor's table says, as C (NAME_constants.c) and as a linker script of further
-- symbols (NAME_aliases.ld), and the declarations that they share (vendor_converters.h).
local api = require("api")
local c = require("c")
local list = require("list")
local vendor = require("vendor")
local modules = require("vendor_modules")
local symbols = require("vendor_symbols")

local BIT_SETS = list.set("file_mode assertion")
local LIMITS = list.words([[BSEND_OVERHEAD DISPLACEMENT_CURRENT DISTRIBUTE_DFLT_DARG ERR_LASTCODE
  MAX_DATAREP_STRING MAX_ERROR_STRING MAX_INFO_KEY MAX_LIBRARY_VERSION_STRING MAX_OBJECT_NAME
  MAX_PORT_NAME MAX_PROCESSOR_NAME]])

--- Adds a case unless the switch already has one for that value.
local function add_case(cases, value, result, statement)
  if not value or cases.seen[value] then return end
  cases.seen[value] = true
  cases[#cases + 1] = ("    case %d: %s\n")
    :format(value, statement or ("return %s;"):format(result))
end

local function switch(name, cases, default)
  return ("int %s(int value)\n{\n    switch (value) {\n%s    default: return %s;\n    }\n}")
    :format(name, table.concat(cases), default)
end

--- What becomes of values that are not constants, inwards and outwards, and of our constants that
--- the vendor lacks.
---@param pairs Pair[]
local function fallbacks_of(kind, pairs)
  if kind == "error" then
    return "added_error_in(value)", "added_error_out(value)", "export_error(MPI_ERR_OTHER)"
  elseif kind == "keyval" or (api.kinds[kind] or {}).handle then
    return "user_handle_in(value)", ("user_handle_out(value, %d)"):format(pairs[1].theirs)
  end
  return "value", "value"
end

---@param abi Vendor
local function enumeration_converters(abi, kind)
  local pairs = abi.pairs[kind]
  local inwards, outwards = { seen = {} }, { seen = {} }
  local default_in, default_out, lacking = fallbacks_of(kind, pairs)
  for _, pair in ipairs(pairs) do
    add_case(inwards, pair.theirs, pair.ours)
    if pair.theirs or lacking then add_case(outwards, pair.ours, pair.theirs or lacking) end
  end
  for _, handle in ipairs(abi.own_handles[kind] or {}) do
    add_case(inwards, handle.value, nil, symbols.refusal(handle.name))
  end
  for _, pair in ipairs(pairs) do add_case(inwards, pair.ours, "NO_CONSTANT") end
  return switch("import_" .. kind, inwards, default_in) .. "\n"
    .. switch("export_" .. kind, outwards, default_out)
end

---@param pairs Pair[]
local function bit_set_converter(name, pairs, from, to)
  local known = 0
  local terms = list.join(pairs, " | ", function(pair)
    known = known | pair[from]
    return ("(value & %d ? %d : 0)"):format(pair[from], pair[to])
  end)
  return ("int %s(int value)\n{\n    return %s | (value & ~%d ? NO_BIT : 0);\n}")
    :format(name, terms, known)
end

---@param abi Vendor
local function converters_of(abi)
  return list.map(vendor.converted_kinds, function(kind)
    local pairs = abi.pairs[kind]
    if not BIT_SETS[kind] then return enumeration_converters(abi, kind) end
    return bit_set_converter("import_" .. kind, pairs, "theirs", "ours") .. "\n"
      .. bit_set_converter("export_" .. kind, pairs, "ours", "theirs")
  end)
end

local function converter_table(way)
  return ("converter *const handle_%sers[OBJECT_KINDS] = {%s};"):format(way,
    list.join(vendor.handle_kinds, ", ", function(kind)
      return ("[OBJECT_%s] = %s_%s"):format(kind.name:upper(), way, kind.name)
    end))
end

---@param abi Vendor
local function limits_of(abi)
  return ("const struct vendor_limits vendor_limits = {.user_bit = %d, %s};"):format(abi.user_bit,
    list.join(LIMITS, ", ", function(name)
      return (".%s = %d"):format(name:lower(), abi.values[name])
    end))
end

---@param abi Vendor
local function objects_of(abi)
  local objects, lines, rows, seen = assert(abi.objects), {}, {}, {}
  local function define(symbol, kind)
    if seen[symbol] then return false end
    seen[symbol] = true
    lines[#lines + 1] = ("EXPORT _Alignas(8) char %s[%d];"):format(symbol, objects.bytes[kind])
    return true
  end
  for _, kind in ipairs(vendor.handle_kinds) do
    for _, pair in ipairs(list.filter(abi.pairs[kind.name], function(it) return it.theirs end)) do
      local symbol = vendor.object_symbol(objects, kind.name, pair.name)
      if define(symbol, kind.name) then rows[#rows + 1] = ("{%s, %d}"):format(symbol, pair.ours) end
    end
    for _, handle in ipairs(abi.own_handles[kind.name] or {}) do
      if define(handle.object, kind.name) then
        rows[#rows + 1] = ("{%s, -%d}"):format(handle.object, handle.value)
      end
    end
    for _, symbol in ipairs(vendor.expand(objects.unknown[kind.name] or "")) do
      define(symbol, kind.name)
    end
  end
  return list.append(lines, { ("const struct vendor_object vendor_objects[] = {%s, {0}};")
    :format(table.concat(rows, ", ")) })
end

local files = {
  ["vendor_converters.h"] = list.append({ c.BANNER },
    list.map(vendor.converted_kinds, function(kind)
      return ("converter import_%s, export_%s;"):format(kind, kind)
    end)),
}
for _, name in ipairs({ "mpich", "openmpi" }) do
  local abi = vendor.read(name)
  local lines = list.append({ c.BANNER, '#include "core/abi/vendor/vendor.h"',
    '#include "core/rank/languages/binding.h"', "#include <string.h>",
    '#pragma GCC diagnostic ignored "-Wmissing-prototypes"' }, converters_of(abi))
  list.append(list.append(lines, symbols.refusals(abi)), modules.data(abi))
  list.append(lines, { converter_table("import"), converter_table("export"), limits_of(abi) })
  files[name .. "_constants.c"] = list.append(lines, abi.objects and objects_of(abi) or {})
  files[name .. "_aliases.ld"] = list.append({ c.BANNER }, symbols.aliases(abi))
end
return files
