-- The tables of core/api/vendors agree with the installed MPICH and Open MPI, and our libraries
-- export what theirs do.
local harness = require("harness")
package.path = harness.root .. "/core/api/?.lua;" .. package.path
local api = require("api")
local list = require("list")
local vendor = require("vendor")

local function output(command)
  local result = harness.run(command)
  harness.check(result.status == 0, "`%s` failed:\n%s", command, result.stderr)
  return result.stdout
end

--- The sizes of the symbols that a library defines, by name.
local function symbols_of(path)
  local sizes = {}
  for size, name in output("nm -DS --defined-only " .. path):gmatch("%x+ (%x*) ?%a (%S+)\n") do
    sizes[name] = tonumber(size, 16) or 0
  end
  return sizes
end

--- Whether Open MPI's mpi.h leaves it out.
local function is_hidden(name)
  return name == "REAL2" or name == "INTEGER16" or list.find(api.constants, function(group)
    return group.removed and list.find(group.members, function(each) return each.name == name end)
  end)
end

---@param abi Vendor
local function check_c(name, abi, layout)
  local later, checks = vendor.assignments(abi.later_constants), { layout }
  for _, kind in ipairs(vendor.converted_kinds) do
    for _, pair in ipairs(abi.pairs[kind]) do
      local is_object = abi.objects and (api.kinds[kind] or {}).handle
      if pair.theirs and not (later[pair.name] or pair.in_fortran or is_hidden(pair.name)) then
        checks[#checks + 1] = ("SAME(MPI_%s, %s)"):format(pair.name,
          is_object and "&" .. vendor.object_symbol(abi.objects, kind, pair.name) or pair.theirs)
      end
    end
  end
  for constant, value in pairs(abi.values) do
    if constant:find("^MAX_") or constant:find("^BSEND") or constant:find("^DIS[PT]") then
      checks[#checks + 1] = ("SAME(MPI_%s, %d)"):format(constant, value)
    end
  end
  harness.check(#checks > 250, "only %d constants are compared", #checks)
  harness.write("probe.c", table.concat({
    "#include <mpi.h>\n#include <stddef.h>\n#include <stdio.h>",
    "#define SAME(a, b) if ((long)(a) != (long)(b)) puts(#a);",
    "int main(void) { SAME(MPI_UNDEFINED, -32766)", table.concat(checks, "\n"), "}",
  }, "\n"))
  harness.equal(output(("mpicc.%s probe.c -o probe && ./probe"):format(name)), "")
end

---@param abi Vendor
local function check_fortran(name, abi)
  harness.write("probe.f90", "include 'mpif.h'\nend\n")
  local parameters = output(("mpifort.%s -fsyntax-only -fdump-fortran-original probe.f90")
    :format(name))
  local values, compared = {}, 0
  for constant, value in parameters:gmatch("symbol: 'mpi_([%w_]+)'[^|]-value: (%-?%d+)") do
    values[constant:upper()] = math.tointeger(tonumber(value))
  end
  local later = vendor.assignments(abi.later_constants)
  for _, kind in ipairs(vendor.converted_kinds) do
    local expected = {}
    for _, pair in ipairs(abi.pairs[kind]) do expected[pair.name] = pair.theirs end
    for constant, value in pairs(expected) do
      if values[constant] and not later[constant] then
        harness.check(values[constant] == value, "MPI_%s differs in %s", constant, name)
        compared = compared + 1
      end
    end
  end
  harness.check(compared > 200, "only %d constants are compared", compared)
end

local PUBLIC = { "^P?MPIX?_", "^p?mpix?r?_", "^OMPI_C_MPI_", "^ompi_f08_", "^__mpi_[%w_]*MOD_" }
local INTERNAL = { "^MPI_.*_F90$", "_f90_*$", "_fn_null_f$", "^__mpi_c_interface", "_assign_",
  "___.*_Mpix_", "iso_c_binding" }

local function matches_any(symbol, patterns)
  return list.find(patterns, function(pattern) return symbol:find(pattern) end)
end

--- Executables copy the objects, and the loader complains if ours are larger.
local function check_symbols(name, library)
  local ours, public = symbols_of(("%s/mpi/lib/libmpisim-%s.so"):format(harness.build, name)), 0
  for symbol, size in pairs(symbols_of(output("cc -print-file-name=" .. library))) do
    local is_object = symbol:find("^ompi_") and not symbol:find("_f$") and size >= 256
      and size % 256 == 0
    if ours[symbol] and (is_object or symbol:find("_MOD___[dv]")) then
      harness.check(ours[symbol] == size, "%s has %d bytes", symbol, size)
    end
    if matches_any(symbol, PUBLIC) and not matches_any(symbol, INTERNAL) then
      harness.check(ours[symbol], "%s lacks %s", name, symbol)
      public = public + 1
    end
  end
  harness.check(public > 100, "only %d symbols of %s are compared", public, library)
end

local function check(name, libraries, layout)
  local abi = vendor.read(name)
  check_c(name, abi, layout)
  check_fortran(name, abi)
  for _, library in ipairs(list.words(libraries)) do check_symbols(name, library) end
end

check("mpich", "libmpich.so.12 libmpichfort.so.12", [[
  SAME(sizeof(MPI_Status), 20) SAME(offsetof(MPI_Status, count_hi_and_cancelled), 4)
  SAME(offsetof(MPI_Status, MPI_SOURCE), 8) SAME(offsetof(MPI_Status, MPI_TAG), 12)
  SAME(offsetof(MPI_Status, MPI_ERROR), 16) SAME(sizeof(MPI_Comm), 4) SAME(sizeof(MPI_File), 8)
  SAME(MPI_IN_PLACE, -1) SAME(MPI_STATUS_IGNORE, 1) SAME(MPI_STATUSES_IGNORE, 1)]])
check("openmpi", "libmpi.so.40 libmpi_mpifh.so.40 libmpi_usempif08.so.40", [[
  SAME(sizeof(MPI_Status), 24) SAME(offsetof(MPI_Status, MPI_SOURCE), 0)
  SAME(offsetof(MPI_Status, MPI_TAG), 4) SAME(offsetof(MPI_Status, MPI_ERROR), 8)
  SAME(offsetof(MPI_Status, _ucount), 16) SAME(sizeof(MPI_Comm), 8) SAME(MPI_IN_PLACE, 1)
  SAME(MPI_STATUS_IGNORE, 0) SAME(MPI_UNWEIGHTED, 2) SAME(MPI_WEIGHTS_EMPTY, 3)
  SAME(MPI_T_PVAR_ALL_HANDLES, -1)]])
