-- ranks: 2
-- expect: type, leak
ranks(function(world)
  world:dup() -- here
  if world.rank == 0 then
    world:send({ 1, 2 }, { to = 1, type = "int" })
  else
    world:recv { from = 0, type = "float" } -- here
  end
end)
