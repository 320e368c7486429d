-- A communicator's methods for point-to-point messages.
local C = require "scenarios.lib.rank.native"
local data = require "scenarios.lib.rank.data"
local options = require "scenarios.lib.rank.options"
local requests = require "scenarios.lib.rank.request"
local schema = require "models.sandbox.schema"

local methods = {}

---How many bytes a receive has room for, unless it gives a `size`.
local BLOCKING_ROOM, NONBLOCKING_ROOM = 1 << 24, 1 << 16
local int, STATUS = options.int, requests.STATUS

local sends = { standard = "Send", synchronous = "Ssend", ready = "Rsend", buffered = "Bsend" }
local isends = { standard = "Isend", synchronous = "Issend", ready = "Irsend", buffered = "Ibsend" }
local mode = schema.one_of { "standard", "synchronous", "ready", "buffered" }
local read_send =
  options.reader("send", { to = int, tag = int, type = data.type, mode = mode }, "to")
local read_receive =
  options.reader("recv", { from = int, tag = int, type = data.type, size = options.size })
local read_probe = options.reader("probe", { from = int, tag = int })
local read_exchange = options.reader(
  "sendrecv",
  { to = int, from = int, tag = int, type = data.type, size = options.size },
  "to"
)

---@return string bytes, integer count, integer datatype
local function outgoing(value, how)
  if how.type then
    local bytes, count = data.to_array(value, how.type)
    return bytes, count, how.type.datatype
  end
  local bytes = data.encode(value)
  return bytes, #bytes, C.BYTE
end

---Blocking receives of the usual size share one buffer, and the others pass theirs on.
local shared_room = C.reserve(BLOCKING_ROOM)
local spare_rooms = {}

---@return userdata room, integer count, integer datatype
local function incoming(how, blocking)
  local width, datatype = 1, C.BYTE
  if how.type then
    width, datatype = how.type.format:packsize(), how.type.datatype
  end
  if how.size then
    return C.buffer(how.size * width), how.size, datatype
  elseif blocking then
    return shared_room, BLOCKING_ROOM // width, datatype
  end
  local room = table.remove(spare_rooms) or C.buffer(NONBLOCKING_ROOM)
  return room, NONBLOCKING_ROOM // width, datatype
end

local function received(room, how, memory)
  local status = C.status(memory)
  if status.source == C.PROC_NULL then
    return nil, status
  end
  local bytes = C.read(room, status.bytes)
  if how.type then
    return data.from_array(bytes, how.type), status
  end
  return data.decode(bytes), status
end

function methods:send(value, given)
  local how = read_send(given)
  local bytes, count, datatype = outgoing(value, how)
  C[sends[how.mode or "standard"]](bytes, count, datatype, how.to, how.tag or 0, self.handle)
end

function methods:isend(value, given)
  local how = read_send(given)
  local bytes, count, datatype = outgoing(value, how)
  local isend = C[isends[how.mode or "standard"]]
  local handle = isend(bytes, count, datatype, how.to, how.tag or 0, self.handle, C.OUT_HANDLE)
  return requests.new(handle, bytes)
end

function methods:recv(given)
  local how = read_receive(given)
  local room, count, datatype = incoming(how, true)
  C.Recv(room, count, datatype, how.from or C.ANY_SOURCE, how.tag or C.ANY_TAG, self.handle, STATUS)
  return received(room, how, STATUS)
end

function methods:irecv(given)
  local how = read_receive(given)
  local room, count, datatype = incoming(how, false)
  local from, tag = how.from or C.ANY_SOURCE, how.tag or C.ANY_TAG
  local handle = C.Irecv(room, count, datatype, from, tag, self.handle, C.OUT_HANDLE)
  return requests.new(handle, room, function(status)
    if not how.size then
      spare_rooms[#spare_rooms + 1] = room
    end
    return received(room, how, status)
  end)
end

function methods:sendrecv(value, given)
  local how = read_exchange(given)
  local bytes, sent, datatype = outgoing(value, how)
  local room, count = incoming(how, true)
  local tag, from, comm = how.tag or 0, how.from or C.ANY_SOURCE, self.handle
  C.Sendrecv(bytes, sent, datatype, how.to, tag, room, count, datatype, from, tag, comm, STATUS)
  return received(room, how, STATUS)
end

function methods:probe(given)
  local how = read_probe(given)
  C.Probe(how.from or C.ANY_SOURCE, how.tag or C.ANY_TAG, self.handle, STATUS)
  return C.status(STATUS)
end

function methods:iprobe(given)
  local how = read_probe(given)
  local from, tag = how.from or C.ANY_SOURCE, how.tag or C.ANY_TAG
  return C.Iprobe(from, tag, self.handle, C.OUT_INT, STATUS) ~= 0 and C.status(STATUS) or nil
end

return methods
