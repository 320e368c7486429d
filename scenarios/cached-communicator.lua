-- A library caches state in an attribute on a duplicated communicator. Only the rank that finishes
-- first tidies up after itself; the other counts on MPI_Finalize, which frees no communicator and
-- runs no delete callback of one. Here rank 2 is made to win.
order { to = 0, from = { 2, 1 } }
expect { rule = "communicator-not-freed", rank = 1 }

ranks(3, function(world)
  if world.rank == 0 then
    for place = 1, 2 do
      world:send(place, { to = world:recv() })
    end
    return
  end

  local cache = mpi.keyval {
    delete = function(state)
      print(("rank %d releases %s"):format(world.rank, state))
    end,
  }
  local private = mpi.self:dup()
  private:set_attr(cache, "its workspace")
  cache:free()

  world:send(world.rank, { to = 0 })
  if world:recv { from = 0 } == 1 then
    private:free()
  end
end)
