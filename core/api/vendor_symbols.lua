-- The further names that a vendor's libraries export: other spellings of what we have, and its
-- extensions.
local api = require("api")
local binding = require("fortran.binding")
local list = require("list")
local vendor = require("vendor")

local symbols = {}

---@alias Alias {[1]: string, [2]: string} a pattern of symbols, and the one that they stand for

--- The names that compilers other than gfortran, or its options, give the procedure `name`.
---@param abi Vendor
local function plain_spellings(abi, prefix, name)
  local lower, upper = prefix:lower() .. "_" .. name:lower(), prefix .. "_" .. name:upper()
  local own = abi.objects and (" {,P}%s_%s_{f,f08} o%s_f"):format(prefix, name, lower) or ""
  return ("{,p}%s{,__} {,P}%s%s"):format(lower, upper, own)
end

--- MPICH 4 marks a large-count procedure of mpi_f08 with _large, and MPICH 5 with _c. Both have
--- an r in the names of the profiling interface.
---@param fn Function
---@return Alias
local function mpich_f08_alias(fn)
  local name = binding.f08_name(fn):lower()
  local forms = { name, (name:gsub("_c(_f08t?s?)$", "%1_large")) }
  local others = binding.is_large_form(fn) and (" {,p}mpi_%s_"):format(forms[2]) or ""
  return { ("pmpir_{%s}_%s"):format(table.concat(forms, ","), others), ("pmpi_%s_"):format(name) }
end

---@param abi Vendor
---@return Alias[]
local function function_aliases(abi)
  local aliases = {
    { "{,p}mpi_f_sync_reg_{,f08_,f08ts_} pmpir_f_sync_reg_f08ts_ "
      .. plain_spellings(abi, "MPI", "F_sync_reg"), "mpisim_do_nothing" },
  }
  for _, fn in ipairs(binding.plain_functions) do
    local symbol = ("pmpi_%s_"):format(fn.name:lower())
    aliases[#aliases + 1] = { plain_spellings(abi, "MPI", fn.name), symbol }
    if list.find(fn.parameters, function(each) return each.kind.name == "address" end) then
      aliases[#aliases + 1] = { ("{,p}mpi_%s_cptr_ %s")
        :format(fn.name:lower(), plain_spellings(abi, "MPI", fn.name .. "_cptr")), symbol }
    end
  end
  if abi.objects then return aliases end
  return list.append(aliases, list.map(binding.f08_functions, mpich_f08_alias))
end

---@param abi Vendor
---@return Alias[]
local function callback_aliases(abi)
  return list.flat_map(api.callbacks, function(callback)
    return list.map(callback.constants, function(member)
      local symbol = "mpi_" .. member.name:lower()
      return { ("__mpi_f08_callbacks_MOD_%s p%s_ %s")
        :format(symbol, symbol, plain_spellings(abi, "MPI", member.name)), symbol .. "_" }
    end)
  end)
end

--- Every Fortran name that an extension may have.
---@param abi Vendor
local function fortran_spellings(abi, name)
  local prefix, rest = name:match("^(%u+)_(.*)")
  return ("%s {,p}%s_{,f08_,f08ts_} p%sr_%s_f08{,ts}_")
    :format(plain_spellings(abi, prefix, rest), name:lower(), prefix:lower(), rest:lower())
end

--- An extension that later became standard, under the same name or the one after `=`.
---@return Alias[]
local function adopted_aliases(abi, text)
  local name, standard = text:match("^(MPIX_[^=]*)=?(.*)")
  standard = standard == "" and name:sub(#"MPIX_" + 1) or standard
  return {
    { "{,P}" .. name, "PMPI_" .. standard },
    { ("%s {,p}%s_"):format(plain_spellings(abi, "MPIX", name:sub(#"MPIX_" + 1)), name:lower()),
      ("pmpi_%s_"):format(standard:lower()) },
    { ("{,p}%s_f08_"):format(name:lower()), ("pmpi_%s_f08_"):format(standard:lower()) },
  }
end

---@param abi Vendor
---@return Alias[]
local function extension_aliases(abi)
  local aliases = list.flat_map(vendor.expand(abi.extensions.adopted), function(text)
    return adopted_aliases(abi, text)
  end)
  for _, row in ipairs(abi.extensions.answered) do
    for _, name in ipairs(vendor.expand(row[1])) do
      aliases[#aliases + 1] = { "{,P}" .. name, row[2] }
      aliases[#aliases + 1] = row[3] and { fortran_spellings(abi, name), row[3] }
    end
  end
  for _, name in ipairs(vendor.expand(abi.extensions.refused)) do
    local others = name:find("^MPIX_") and " " .. fortran_spellings(abi, name) or ""
    aliases[#aliases + 1] = { "P" .. name .. others, name }
  end
  return aliases
end

--- The C statement that stops the run.
function symbols.refusal(name)
  return ('mpisim_binding_refuse("%s is an extension of MPI that mpisim does not have");')
    :format(name)
end

--- In C, the extensions that stop the run when they are called.
---@param abi Vendor
---@return string[]
function symbols.refusals(abi)
  return list.map(vendor.expand(abi.extensions.refused), function(name)
    return ("EXPORT void %s(void) { %s }"):format(name, symbols.refusal(name))
  end)
end

--- The lines of a linker script.
---@param abi Vendor
---@return string[]
function symbols.aliases(abi)
  local groups = { function_aliases(abi), callback_aliases(abi), extension_aliases(abi),
    abi.aliases }
  return list.flat_map(groups, function(group)
    return list.flat_map(group, function(alias)
      return list.map(vendor.expand(alias[1]), function(symbol)
        return ("%s = %s;"):format(symbol, alias[2])
      end)
    end)
  end)
end

return symbols
