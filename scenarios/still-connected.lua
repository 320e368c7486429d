-- Parent and child disconnect the communicator that the spawn gave them, but only free the one that
-- they merged from it. They stay connected, so MPI_Finalize is collective over both jobs: the child
-- reaches it a second before the parent, and is held there. That is legal.
-- Compare --model openmpi, under which the child leaves at once.
delay { job = 0, call = "MPI_Finalize", by = "1s" }
expect { verdict = "clean" }
expect { class = "connection", severity = "note" }

ranks(1, function(world)
  local children = world:spawn("child", 1)
  local everyone = children:merge()
  everyone:barrier()
  everyone:free()
  children:disconnect()
end)

job("child", function(_, parent)
  local everyone = parent:merge(true)
  everyone:barrier()
  everyone:free()
  parent:disconnect()
  local entered = mpi.now()
  mpi.finalize()
  print(("the child was in MPI_Finalize for %.1f s"):format(mpi.now() - entered))
end)
