-- Lua ranks that pass a number round a ring, as ring.f90 does. Usage: ring.lua ROUNDS
ranks(8, function(world)
  local total = 0
  for _ = 1, tonumber(arg[1]) do
    local request = world:isend(world.rank, { to = (world.rank + 1) % world.size })
    total = total + world:recv { from = (world.rank - 1) % world.size }
    request:wait()
  end
  if world.rank == 0 then print("checksum " .. total) end
end)
