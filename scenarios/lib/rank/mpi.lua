-- The table `mpi` that a rank's script sees.
local C = require "scenarios.lib.rank.native"
local attributes = require "scenarios.lib.rank.attribute"
local comms = require "scenarios.lib.rank.comm"
local duration = require "scenarios.lib.duration"
local process = require "mpisim.process"
local requests = require "scenarios.lib.rank.request"

local mpi = {
  world = comms.wrap(C.COMM_WORLD),
  self = comms.wrap(C.COMM_SELF),
  ANY_SOURCE = C.ANY_SOURCE,
  ANY_TAG = C.ANY_TAG,
  PROC_NULL = C.PROC_NULL,
  ROOT = C.ROOT,
  keyval = attributes.keyval,
  tag_ub = attributes.tag_ub,
  waitall = requests.waitall,
  waitany = requests.waitany,
  wtime = C.wtime,
  now = C.now,
  compute = C.compute,
}

function mpi.finalize()
  C.Finalize()
end

function mpi.finalized()
  return C.Finalized(C.OUT_INT) ~= 0
end

function mpi.exit(status)
  process.exit(status == false and 1 or math.tointeger(status) or 0)
end

function mpi.sleep(time)
  C.sleep(duration.read(time) or error("expected " .. duration.wanted, 0))
end

local attached = {}

function mpi.buffer_attach(bytes)
  attached[#attached + 1] = C.buffer(bytes)
  C.Buffer_attach(attached[#attached], bytes)
end

function mpi.buffer_detach()
  C.Buffer_detach(C.OUT_HANDLE, C.OUT_INT)
end

return mpi
