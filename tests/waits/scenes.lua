-- For each word of the `waits` column, the programs in which a call's waiting for those matters.
local api = require("api")
local call = require("calls")
local list = require("list")

---@class Scene
---@field role string
---@field waiter integer
---@field late integer
---@field code string the C statements of every rank
---@field blamed? string the call in which the waiter is found stuck, if not the tested one

local by_name = {}
for _, fn in ipairs(api.functions) do by_name[fn.name] = fn end

---@param fn Function
local function takes(fn, kind)
  return list.find(fn.parameters, function(parameter)
    return parameter.kind.name == kind and parameter.direction ~= "out"
  end)
end

local ROUND = "MPI_Start(&request); complete(&request);"

--- The operation from its start to its end, in any form.
---@param fn Function
local function operation(fn)
  if fn.partitioned and takes(fn, "buffer") then
    return call(fn) .. "MPI_Start(&request); MPI_Pready(0, request); complete(&request);"
  end
  if fn.form == "persistent" or fn.partitioned then return call(fn) .. ROUND end
  return call(fn) .. (fn.form == "nonblocking" and "complete(&request);" or "")
end

local function timed(code) return "arrive();" .. code .. "leave();" end

--- The waiter and the late rank each have a part of their own, and the others none.
---@return Scene
local function duet(role, setup, waiter, late, blamed)
  local code = ("%s if (rank == waiter) { %s } if (rank == late) { %s }")
    :format(setup, waiter, late)
  return { role = role, waiter = 1, late = 2, code = code, blamed = blamed }
end

---@return Scene[]
local function in_roles(roles, code)
  return list.map(roles, function(role)
    return { role = role[1], waiter = role[2], late = role[3], code = code }
  end)
end

-- Who waits for whom, and their ranks.
local ROLES = {
  plain = { { "one for a higher rank", 1, 3 } },
  rooted = { { "root for another", 0, 2 }, { "another for root", 2, 0 }, { "neither root", 1, 3 } },
  inter = { { "own group", 1, 0 }, { "first group for second", 1, 3 },
    { "second for first", 3, 1 } },
  rooted_inter = { { "root for other group", 0, 3 }, { "bystander for other group", 1, 3 },
    { "other group for bystander", 3, 1 } },
  sides = { { "leader for own member", 0, 1 }, { "leader for other leader", 0, 2 },
    { "leader for other member", 0, 3 }, { "member for other member", 1, 3 } },
}

local RING = "make_ring();"

local function setup_of(fn)
  if takes(fn, "win") then return "make_window();" end
  if takes(fn, "session") then return "make_session(&comm); MPI_Comm_free(&comm);" end
  return takes(fn, "file") and "make_file();" or RING
end

local function collective(fn, setup, roles)
  local begin, ending = fn.name:match("(.*)_begin$"), fn.name:match("(.*)_end$")
  if begin then
    return in_roles(roles, setup .. timed(call(fn)) .. call(by_name[begin .. "_end"]))
  end
  if ending then
    return in_roles(roles, setup .. call(by_name[ending .. "_begin"]) .. timed(call(fn)))
  end
  if fn.form ~= "persistent" then return in_roles(roles, setup .. timed(operation(fn))) end
  local first = roles[1]
  return list.append(in_roles(roles, setup .. call(fn) .. timed(ROUND)),
    in_roles({ { "_init, " .. first[1], first[2], first[3] } }, setup .. timed(call(fn)) .. ROUND))
end

---@type table<string, fun(fn: Function): Scene[]>
local scenes = {}

function scenes.members(fn)
  return collective(fn, setup_of(fn), takes(fn, "root") and ROLES.rooted or ROLES.plain)
end

function scenes.groups(fn)
  local inter = collective(fn, "make_intercomm();",
    takes(fn, "root") and ROLES.rooted_inter or ROLES.inter)
  return takes(fn, "comm").name == "intercomm" and inter or list.append(scenes.members(fn), inter)
end

function scenes.sides(fn)
  local partner = ({ Comm_accept = "Comm_connect", Comm_connect = "Comm_accept" })[fn.name]
  if not partner then return in_roles(ROLES.sides, "make_halves();" .. timed(call(fn))) end
  local acceptor = fn.name == "Comm_accept" and 0 or 2
  return in_roles(ROLES.sides, ("make_halves(); make_port(%d);"):format(acceptor)
    .. timed(("if (rank < 2) { %s } else { %s }"):format(call(fn), call(by_name[partner]))))
end

function scenes.connected()
  return in_roles(ROLES.plain, "finalize_in_session();")
end

-- No token can reach a child before its MPI_Init, and a socket is waited for outside MPI.
function scenes.jobs() return {} end

local RECEIVE, SEND = call(by_name.Recv), call(by_name.Send)
local POST = "MPI_Irecv(in, 1, MPI_INT, peer, 0, comm, &other_request);"
local OFFER = "MPI_Isend(out, 1, MPI_INT, peer, 0, comm, &other_request);"
local DONE = "complete(&other_request);"

function scenes.receiver(fn)
  local late = "arrive();" .. (fn.partitioned and operation(by_name.Precv_init) or RECEIVE)
  if takes(fn, "source") then late = OFFER .. late .. DONE end
  return { duet("sender for receiver", RING, operation(fn) .. "leave();", late) }
end

function scenes.sender(fn)
  local late = "arrive();" .. (fn.partitioned and operation(by_name.Psend_init) or SEND)
  if takes(fn, "source") and takes(fn, "dest") then late = POST .. late .. DONE end
  local rest = ({ Probe = RECEIVE, Mprobe = call(by_name.Mrecv) })[fn.name] or ""
  return { duet("receiver for sender", RING, operation(fn) .. "leave();" .. rest, late) }
end

function scenes.receivers(fn)
  local owner = fn.name:match("^Comm") or fn.name:match("^Session")
  local attach = owner and ("MPI_%s_attach_buffer(%s, "):format(owner, owner:lower())
    or "MPI_Buffer_attach("
  local detach = call(by_name[owner and owner .. "_detach_buffer" or "Buffer_detach"])
  return { duet("sender for receiver", owner == "Session" and "make_session(&comm);" or RING,
    attach .. "space, sizeof space);" .. call(by_name.Bsend) .. operation(fn) .. "leave();"
      .. (fn.name:find("detach") and "" or detach),
    "arrive();" .. RECEIVE) }
end

function scenes.requests(fn)
  local waiter = call(fn) .. "leave();"
  return {
    duet("sender for receiver", RING, call(by_name.Isend) .. waiter, "arrive();" .. RECEIVE),
    duet("receiver for sender", RING, call(by_name.Irecv) .. waiter, "arrive();" .. SEND),
  }
end

local PAIRED = "make_window(); select_group(&group, peer, peer);"
local START, COMPLETE = call(by_name.Win_start), call(by_name.Win_complete)
local EXPOSE, WAIT = call(by_name.Win_post), call(by_name.Win_wait)

--- The waiter's epoch with the call in it, which may be the one that opens or closes it.
local function epoch(fn, open, close)
  local own = call(fn)
  if own == open then return open .. "leave();" .. close end
  if own == close then return open .. close .. "leave();" end
  return open .. operation(fn) .. "leave();" .. close
end

function scenes.targets(fn)
  -- Request-based transfers are for passive epochs only (12.3.5).
  if fn.form == "nonblocking" then return {} end
  return { duet("origin for target", PAIRED, epoch(fn, START, COMPLETE),
    "arrive();" .. EXPOSE .. WAIT, "Win_start") }
end

function scenes.origins(fn)
  return { duet("target for origin", PAIRED, epoch(fn, EXPOSE, WAIT),
    START .. "arrive();" .. COMPLETE) }
end

function scenes.holders(fn)
  local lock = fn.name:find("_all$") and "lock_all" or "lock"
  local hold = "make_window(); if (rank == late) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win);"
  return { duet("origin for holder", hold .. "MPI_Barrier(four);",
    epoch(fn, call(by_name["Win_" .. lock]), call(by_name["Win_un" .. lock])),
    "arrive(); MPI_Win_unlock(rank, win);", "Win_" .. lock) }
end

-- What a local call needs round it: of all, before and after it, and of the late rank.
local LOCAL = {
  Bsend = { RING, "MPI_Buffer_attach(space, sizeof space);", call(by_name.Buffer_detach), RECEIVE },
  Rsend = { RING .. "if (rank == late)" .. POST .. "MPI_Barrier(comm);", "", "", DONE },
  Mrecv = { RING .. "if (rank == late)" .. OFFER, call(by_name.Mprobe), "", DONE },
  Win_post = { PAIRED, "", WAIT, START .. COMPLETE },
}

function scenes.nobody(fn)
  local parts = LOCAL[fn.impl.name] or { setup_of(fn), "", "", "" }
  return { duet("for nobody", parts[1], parts[2] .. operation(fn) .. "leave();" .. parts[3],
    "arrive();" .. parts[4]) }
end

return scenes
