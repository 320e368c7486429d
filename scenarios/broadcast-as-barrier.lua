-- The program trusts a broadcast to keep two phases apart. But ranks may leave a broadcast before
-- others have entered it, so rank 2's message of the second phase meets a receive of the first.
hold { from = 0, to = 1, till = { rank = 1, call = "MPI_Bcast" } }
expect { class = "crash", rank = 1 }

ranks(3, function(world)
  if world.rank == 0 then
    world:send("phase 1", { to = 1 })
  elseif world.rank == 1 then
    assert(world:recv() == "phase 1", "a message of phase 2 came during phase 1")
  end

  world:bcast("next phase", { root = 2 })

  if world.rank == 2 then
    world:send("phase 2", { to = 1 })
  elseif world.rank == 1 then
    world:recv()
  end
end)
