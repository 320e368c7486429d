-- A barrier shows that rank 0 has called MPI_Put, and not that the data has arrived.
expect { rule = "rma-local-conflict", rank = 1 }

ranks(2, function(world)
  local window = world:window { 0 }
  window:fence()
  if world.rank == 0 then
    window:put(42, { to = 1 })
  end
  world:barrier()
  if world.rank == 1 then
    print(window:load(0))
  end
  window:fence()
  window:free()
end)
