-- ranks: 4
-- expect: clean

local function same(actual, expected)
  if type(expected) ~= "table" then
    return assert(actual == expected, ("expected %s, got %s"):format(expected, actual))
  end
  for _, each in ipairs { actual, expected } do
    for key in pairs(each) do same(actual[key], expected[key]) end
  end
end

local function messages(world)
  local after, before = (world.rank + 1) % 4, (world.rank - 1) % 4
  local values = { "", "\xff\0", 7, 0.5, false, { 1, { deep = true } }, ("x"):rep(100000) }
  for _, value in ipairs(values) do
    same(world:sendrecv(value, { to = after, from = before }), value)
  end
  same(world:sendrecv({ 1, 2 }, { to = after, from = before, type = "int" }), { 1, 2 })

  local requests = {
    world:irecv { from = before, tag = 5 },
    world:isend("hello", { to = after, tag = 5, mode = "synchronous" }),
  }
  local received, statuses = mpi.waitall(requests)
  same({ received[1], statuses[1] }, { "hello", { source = before, tag = 5, bytes = 5 } })

  mpi.buffer_attach(4096)
  world:send("abc", { to = after, mode = "buffered" })
  same(world:probe { from = before }.bytes, 3)
  repeat until world:iprobe { from = before }
  same({ mpi.waitany { world:irecv { from = before } } },
    { 1, "abc", { source = before, tag = 0, bytes = 3 } })
  mpi.buffer_detach()

  local never = world:irecv { from = before, tag = 99 }
  same(never:test(), false)
  never:cancel()
  same(select(2, never:wait()), { cancelled = true })
  same(world:recv { from = mpi.PROC_NULL }, nil)
end

local function collectives(world)
  local rank = world.rank
  same(world:bcast({ from = rank }, { root = 2 }), { from = 2 })
  same(world:gather(rank), rank == 0 and { 0, 1, 2, 3 } or nil)
  same(world:scatter(rank == 0 and { 10, 11, 12, 13 } or nil), 10 + rank)
  same(world:iallgather(rank == 1):wait(), { false, true, false, false })
  same(world:alltoall { rank, rank, rank, rank }, { 0, 1, 2, 3 })
  same(world:allreduce(rank == 0 and 0.5 or 1), 3.5)
  same(world:reduce({ rank, -rank }, { op = "max", root = 1 }), rank == 1 and { 3, 0 } or nil)
  same(world:exscan(1, { type = "long" }), rank > 0 and rank or nil)
  same(world:scan("x" .. rank, { op = function(a, b) return a .. b end }),
    ("x0x1x2x3"):sub(1, 2 * rank + 2))
  world:ibarrier():wait()
end

local function communicators(world)
  local deleted = {}
  local key = mpi.keyval {
    copy = function(value) return value + 1 end,
    delete = function(value) deleted[#deleted + 1] = value end,
  }
  local half = world:split(world.rank % 2, -world.rank)
  same({ half.rank, half.size }, { 1 - world.rank // 2, 2 })
  half:set_attr(key, 1)
  local copy = half:dup()
  same(copy:get_attr(key), 2)
  copy:free()
  half:delete_attr(key)
  same({ deleted, half:get_attr(key) }, { { 2, 1 } })
  half:free()
  key:free()
  same(world:split(nil), nil)
end

job("doubler", function(_, parent)
  parent:reduce(2 * parent:bcast(nil) + tonumber(arg[1]))
  parent:disconnect()
end)

ranks(function(world)
  messages(world)
  collectives(world)
  communicators(world)

  local children = world:spawn("doubler", 2, 1)
  local root = world.rank == 0 and mpi.ROOT or mpi.PROC_NULL
  children:bcast(10, { root = root })
  same(children:reduce(0, { root = root }), world.rank == 0 and 42 or nil)
  children:disconnect()

  mpi.sleep "2s"
  assert(mpi.wtime() > 2)
end)
