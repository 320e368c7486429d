-- A library frees its communicator from a delete callback, which MPI_Finalize runs. On
-- MPI_COMM_SELF that is right, even while a peer is far behind. On MPI_COMM_WORLD it is an error:
-- MPI may be gone by then.
delay { rank = 1, call = "MPI_Finalize", by = "1s" }
expect { rule = "call-in-world-callback" }

ranks(2, function(world)
  local cleanup = mpi.keyval {
    delete = function(cached)
      cached:free()
    end,
  }
  mpi.self:set_attr(cleanup, world:dup()) -- right
  world:set_attr(cleanup, world:dup()) -- wrong
  cleanup:free()
end)
