-- Both ranks send before they receive. That works only while MPI buffers one of the two sends.
buffer { call = "MPI_Send", never = true }
expect { class = "deadlock" }

ranks(2, function(world)
  local other = 1 - world.rank
  world:send("hello", { to = other })
  print(world:recv { from = other })
end)
