-- Rank 0 sizes its buffer by a probe, and then receives from any source, and not from the source
-- that the probe gave. The receive may take another, longer message.
match { rank = 0, call = "MPI_Probe", nth = 1, from = 1 }
match { rank = 0, call = "MPI_Recv", nth = 1, from = 2 }
expect { class = "type", rank = 0 }

ranks(3, function(world)
  if world.rank == 0 then
    for _ = 1, 2 do
      local status = world:probe()
      print(world:recv { size = status.bytes })
    end
  else
    world:send(("long "):rep(world.rank), { to = 0 })
  end
end)
