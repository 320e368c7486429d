-- Rank 1 sends its header first, and only then lets rank 2 send the body. But MPI keeps order only
-- between two ranks, so the body may overtake the header.
delay { from = 1, to = 0, by = "5ms" }
expect { class = "crash", rank = 0 }

ranks(3, function(world)
  if world.rank == 0 then
    local first = world:recv()
    local second = world:recv()
    assert(first == "header" and second == "body", "the body came before the header")
  elseif world.rank == 1 then
    world:send("header", { to = 0 })
    world:send("go", { to = 2 })
  else
    world:recv { from = 1 }
    world:send("body", { to = 0 })
  end
end)
