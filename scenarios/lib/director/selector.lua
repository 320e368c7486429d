-- Selectors: the part of a rule that says which calls, messages or choices it is about.
local pairs = require "models.sandbox.ordered"
local schema = require "models.sandbox.schema"

local selector = {}

local number = schema.any_of(schema.integer(0))

-- The names that schedules give to choices outside MPI calls.
local OUTSIDE_MPI = {
  atomic = true, clock = true, lock = true, races = true, task = true, waking = true, work = true,
}

local call = schema.kind('an MPI function such as "MPI_Recv"', function(value)
  if type(value) == "string" and OUTSIDE_MPI[value:lower()] then return value:lower() end
  if type(value) == "string" and value:find "^[%w_+]+$" then
    local name = value:lower():gsub("^mpi_", ""):gsub("_c$", "")
    return "MPI_" .. name:gsub("^%l", string.upper)
  end
end)

---Reads 41, "halo.c:41" or "halo.c" as a test of a site. Any frame of its backtrace may fit.
local place = schema.kind('a place such as "halo.c:41" or 41', function(value)
  local file, line = nil, math.type(value) == "integer" and value
  if type(value) == "string" then
    file = "/" .. value:gsub(":%d+$", ""):gsub("^%./", "")
    line = tonumber(value:match ":(%d+)$")
  elseif not line then
    return nil
  end
  local known = {}
  return function(site, frames_of)
    if site and known[site] == nil then
      known[site] = false
      for _, frame in ipairs(frames_of(site)) do
        local in_file = not file or ("/" .. frame.path):sub(-#file) == file
        known[site] = known[site] or in_file and (not line or frame.line == line)
      end
    end
    return known[site]
  end
end)

local communicator = schema.kind('"world", "self", or the place that made it', function(value)
  local name = type(value) == "string" and value:lower():gsub("^mpi_comm_", "")
  if name == "world" or name == "self" then
    return function(event)
      return event.comm == name
    end
  end
  local made_at = place.read(value)
  return made_at and function(event, frames_of)
    return made_at(event.comm_site, frames_of)
  end
end)

selector.place = place

---The keys that are compared with the event's field of the same name.
local plain = {
  job = number,
  rank = number,
  thread = number,
  from = number,
  to = number,
  peer = number,
  tag = number,
  bytes = schema.any_of(schema.integer(0, math.maxinteger)),
  ordinal = number,
  attempt = number,
  part = number,
  call = schema.any_of(call),
}

local plain_keys = {}
for key in pairs(plain) do
  plain_keys[#plain_keys + 1] = key
end

---A selector's fields, with those of the rule that holds it.
---@param own table<string, schema.Kind>
---@return table<string, schema.Kind>
function selector.fields(own)
  local fields = {
    line = place,
    comm = communicator,
    nth = schema.any_of(schema.integer(1)),
    where = schema.callback,
  }
  for _, more in ipairs { plain, own } do
    for key, kind in pairs(more) do
      fields[key] = kind
    end
  end
  return fields
end

local function first_job(job)
  return job == 0
end

---@param read table what schema.read made of the selector's fields
---@param frames_of fun(site: lightuserdata): { path: string, line: integer }[]
---@return fun(event: mpisim.Event): boolean # it counts for `nth`, so ask it once for each event
function selector.compile(read, frames_of)
  read.job = read.job or (read.rank or read.from) and first_job
  local keys, counts = {}, nil
  for i = 1, #plain_keys do
    if read[plain_keys[i]] then
      keys[#keys + 1] = plain_keys[i]
    end
  end

  return function(event)
    for i = 1, #keys do
      local value = event[keys[i]]
      if value == nil or not read[keys[i]](value) then
        return false
      end
    end
    if
      read.line and not read.line(event.site, frames_of)
      or read.comm and not read.comm(event, frames_of)
      or read.where and not read.where(event)
    then
      return false
    elseif not read.nth then
      return true
    end
    counts = counts or {}
    counts[event.process] = (counts[event.process] or 0) + 1
    return read.nth(counts[event.process]) and true or false
  end
end

return selector
