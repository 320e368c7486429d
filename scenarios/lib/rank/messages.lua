-- A communicator's methods for point-to-point messages.
local C = require "scenarios.lib.rank.native"
local data = require "scenarios.lib.rank.data"
local options = require "scenarios.lib.rank.options"
local requests = require "scenarios.lib.rank.request"
local schema = require "models.lib.schema"

local methods = {}

---How many bytes a receive has room for, unless it gives a `size`.
local BLOCKING_ROOM, NONBLOCKING_ROOM = 1 << 24, 1 << 16
local int = options.int

local modes = { standard = "send", synchronous = "ssend", ready = "rsend", buffered = "bsend" }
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

---Blocking receives of the usual size share one buffer.
local shared_room = C.reserve(BLOCKING_ROOM)

---@return userdata room, integer count, integer datatype
local function incoming(how, blocking)
  local width = how.type and how.type.format:packsize() or 1
  local count = how.size or (blocking and BLOCKING_ROOM or NONBLOCKING_ROOM) // width
  local room = blocking and not how.size and shared_room or C.buffer(count * width)
  return room, count, how.type and how.type.datatype or C.BYTE
end

local function received(room, how, memory)
  local status = requests.read_status(memory)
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
  local name = modes[how.mode or "standard"]:gsub("^.", string.upper)
  C[name](bytes, count, datatype, how.to, how.tag or 0, self.handle)
end

function methods:isend(value, given)
  local how = read_send(given)
  local bytes, count, datatype = outgoing(value, how)
  local name = "I" .. modes[how.mode or "standard"]
  local handle = C.result("j", name, bytes, count, datatype, how.to, how.tag or 0, self.handle)
  return requests.new(handle, bytes)
end

function methods:recv(given)
  local how, status = read_receive(given), C.buffer(C.STATUS_BYTES)
  local room, count, datatype = incoming(how, true)
  C.Recv(room, count, datatype, how.from or C.ANY_SOURCE, how.tag or C.ANY_TAG, self.handle, status)
  return received(room, how, status)
end

function methods:irecv(given)
  local how = read_receive(given)
  local room, count, datatype = incoming(how, false)
  local from, tag = how.from or C.ANY_SOURCE, how.tag or C.ANY_TAG
  local handle = C.result("j", "Irecv", room, count, datatype, from, tag, self.handle)
  return requests.new(handle, room, function(status)
    return received(room, how, status)
  end)
end

function methods:sendrecv(value, given)
  local how, status = read_exchange(given), C.buffer(C.STATUS_BYTES)
  local bytes, sent, datatype = outgoing(value, how)
  local room, count = incoming(how, true)
  local tag, from, comm = how.tag or 0, how.from or C.ANY_SOURCE, self.handle
  C.Sendrecv(bytes, sent, datatype, how.to, tag, room, count, datatype, from, tag, comm, status)
  return received(room, how, status)
end

function methods:probe(given)
  local how, status = read_probe(given), C.buffer(C.STATUS_BYTES)
  C.Probe(how.from or C.ANY_SOURCE, how.tag or C.ANY_TAG, self.handle, status)
  return requests.read_status(status)
end

function methods:iprobe(given)
  local how, found, status = read_probe(given), C.cell("i", 0), C.buffer(C.STATUS_BYTES)
  C.Iprobe(how.from or C.ANY_SOURCE, how.tag or C.ANY_TAG, self.handle, found, status)
  return C.unpack("i", found) ~= 0 and requests.read_status(status) or nil
end

return methods
