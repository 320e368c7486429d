-- Under --network flows and tcp, collectives share the links with messages and with each other.
local harness = require("harness")

local program = harness.quote(harness.root .. "/tests/commands/data/contention.c")

--- When the last rank was done with the collective, and with its halo exchange, in ms.
local function times(network, collective, halo, ranks)
  local result = harness.mpisim(("run -n %d --platform two-sites --network %s %s %s %s"):format(
    ranks or 8, network, program, collective, halo))
  harness.equal(result.status, 0)
  local first, second = result.stdout:match("(%d+) (%d+)")
  return tonumber(first), tonumber(second)
end

-- A megabyte takes 8 ms between the sites, after 10 ms of latency. The halo sends four across, and
-- the broadcast one. Polling sees an end up to 2 ms late.
for _, case in ipairs {
  { "routes", "bcast", "halo", ends = { 18, 18 } },
  { "flows", "none", "halo", ends = { 0, 42 } },
  { "flows", "bcast", "alone", ends = { 18, 0 } },
  { "flows", "bcast", "halo", ends = { 50, 50 } },
} do
  for i, time in ipairs { times(table.unpack(case)) } do
    harness.check(math.abs(time - case.ends[i] - 1) <= 1, "%s: expected %d ms, but got %d",
      table.concat(case, " "), case.ends[i], time)
  end
end

local _, quiet = times("tcp", "none", "halo")
local together, loaded = times("tcp", "bcast", "halo")
harness.check(loaded > quiet and together > times("tcp", "bcast", "alone"), "tcp did not share")

_, quiet = times("flows", "none", "halo", 7)
for collective in ("scatter gather gatherv allgather alltoall alltoallv neighbour reduce \z
  allreduce reduce_scatter scan between_groups"):gmatch("%S+") do
  _, loaded = times("flows", collective, "halo", 7)
  harness.check(loaded >= quiet + 7, "%s: the halo took %d ms, and %d alone", collective, loaded,
    quiet)
end

-- The tree would join the two outer hosts, which have no route.
harness.write("star.xml", [[<platform><zone id="z" routing="Full"><host id="a" speed="1Gf"/>
  <host id="b" speed="1Gf"/><host id="c" speed="1Gf"/><link id="l" bandwidth="1GBps"/>
  <route src="a" dst="b"><link_ctn id="l"/></route><route src="a" dst="c"><link_ctn id="l"/></route>
  </zone></platform>]])
harness.write("hosts", "a:2\nb\nc\n")
harness.write("sum.lua", "ranks(4, function(world) assert(world:allreduce(1) == 4) end)")
harness.equal(harness.mpisim("run --platform star.xml --hostfile hosts --network flows sum.lua")
  .status, 0)

-- Past some number of flows, further ones reach SimGrid in another way. Twice 256 of them, with
-- 25 MB, cross between the sites: 10 ms of latency and 200 ms of sharing, each time.
harness.write("many.lua", [[ranks(8, function(world)
  for round = 1, 2 do
    for _ = 1, 64 do
      if world.rank < 4 then
        world:isend(("x"):rep(97656), { to = world.rank + 4 }):free()
      else
        world:recv({ from = world.rank - 4 })
      end
    end
    if world.rank == 7 then print(("%.2f"):format(mpi.wtime())) end
    world:barrier()
  end
end)]])
harness.equal(harness.mpisim("run --platform two-sites --network flows many.lua").stdout,
  "0.21\n0.43\n")

-- Each block is short beside the latency, but 64 of them cross between the sites: 36 ms of sharing.
local crossing = harness.mpisim("run -n 16 --ranks-per-host 2 --platform two-sites --network flows "
  .. harness.root .. "/tests/commands/data/crossing.c")
harness.check(tonumber(crossing.stdout) > 0.036, "it took %s", crossing.stdout)
