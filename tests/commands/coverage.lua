-- docs/reference/coverage.md is current, and everything that it lists exists.
local harness = require("harness")

harness.run({ "lua5.4", harness.root .. "/core/api/generate.lua", ".", "writers.coverage" })
harness.matches_file(harness.read("coverage.md"), harness.root .. "/docs/reference/coverage.md")

local function defined_in(files)
  local names = {}
  local symbols = harness.run("nm --defined-only " .. harness.quote(harness.build) .. "/" .. files)
  for name in symbols.stdout:gmatch(" T (%S+)") do names[name] = true end
  return names
end

local function absent(header, pattern, defined)
  local names = {}
  for name in harness.read(harness.build .. "/" .. header):gmatch(pattern) do
    if not defined[name] then names[#names + 1] = name end
  end
  return table.concat(names, " ")
end

local exported = defined_in("mpi/lib/libmpi_abi.so")
harness.equal(absent("mpi/include/mpi.h", " (PMPI_[%w_]+)%(", exported), "")

local implemented = defined_in("core/rank/libmpisim.so.p/*.o")
harness.equal(absent("core/api/impl.h", "impl_[%w_]+", implemented), "")
