-- Requests, and the calls that complete them.
local C = require "scenarios.lib.rank.native"

local requests = {}

local Request = {}
Request.__index = Request

---A request keeps its buffer from the collector for as long as MPI may use it.
local pending = {} -- luacheck: ignore 241

---The status of the latest call. It is read at once, so one is enough.
local STATUS = C.buffer(C.STATUS_BYTES)
requests.STATUS = STATUS

---@param handle integer
---@param buffer any
---@param finish? fun(status: userdata|integer): any, mpisim.Status? makes the results of a wait
---@return mpisim.Request
function requests.new(handle, buffer, finish)
  local request = setmetatable({ handle = handle, buffer = buffer, finish = finish }, Request)
  pending[request] = true
  return request
end

local function conclude(request, status)
  local finish = request.finish
  pending[request], request.handle, request.buffer, request.finish = nil, C.REQUEST_NULL, nil, nil
  if request.cancelling and C.Test_cancelled(status, C.OUT_INT) ~= 0 then
    return nil, { cancelled = true }
  elseif finish then
    return finish(status)
  end
end

function Request:wait()
  C.Wait(C.BY_ADDRESS, self.handle, STATUS)
  return conclude(self, STATUS)
end

function Request:test()
  if C.Test(C.BY_ADDRESS, self.handle, C.OUT_INT, STATUS) == 0 then
    return false
  end
  return true, conclude(self, STATUS)
end

function Request:cancel()
  self.cancelling = true
  C.Cancel(C.BY_ADDRESS, self.handle)
end

function Request:free()
  C.Request_free(C.BY_ADDRESS, self.handle)
  self.handle, self.finish = C.REQUEST_NULL, nil
end

local function handles_of(list)
  if type(list) ~= "table" or getmetatable(list) == Request then
    error("expected a list of requests", 0)
  end
  local handles = {}
  for position, request in ipairs(list) do
    if getmetatable(request) ~= Request then
      error("expected a list of requests", 0)
    end
    handles[position] = ("j"):pack(request.handle)
  end
  return #handles, C.buffer(#handles * ("j"):packsize(), table.concat(handles))
end

function requests.waitall(list)
  local count, handles = handles_of(list)
  local memory, values, statuses = C.buffer(count * C.STATUS_BYTES), {}, {}
  C.Waitall(count, handles, memory)
  for position = 1, count do
    local status = C.address(memory) + (position - 1) * C.STATUS_BYTES
    values[position], statuses[position] = conclude(list[position], status)
  end
  return values, statuses
end

function requests.waitany(list)
  local count, handles = handles_of(list)
  local position = C.Waitany(count, handles, C.OUT_INT, STATUS) + 1
  if list[position] then
    return position, conclude(list[position], STATUS)
  end
end

return requests
