-- A time-step loop starts a send in every step, and completes none. With a slow receiver the
-- requests pile up; compare --model small-pool, where the library soon has none left.
delay { rank = 1, call = "MPI_Recv", nth = 1, by = "1s" }
expect { class = "leak", rank = 0, severity = "error" }

ranks(2, function(world)
  for step = 1, 100 do
    if world.rank == 0 then
      world:isend(step, { to = 1 })
    else
      world:recv { from = 0 }
    end
  end
end)
