-- ranks: 2
ranks(function(world)
  if world.rank == 0 then
    repeat until world:iprobe { from = 1 } -- here
    world:recv { from = 1 }
  end
  if world.rank == 1 then world:send("go", { to = 0 }) end -- right
end)
