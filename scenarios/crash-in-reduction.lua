-- Rank 2 comes last to the first reduction, and dies as it enters the second.
-- The report names rank 2, and not those that it left waiting.
hold { rank = 2, call = "MPI_Allreduce", nth = 1, till = { rank = 3, call = "MPI_Allreduce" } }
kill { rank = 2, call = "MPI_Allreduce", nth = 2 }
expect { class = "crash", rank = 2 }

ranks(4, function(world)
  local total = world:allreduce(world.rank)
  print(world:allreduce(total, { op = "max" }))
end)
