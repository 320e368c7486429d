-- Rank 1 makes one reduction more than the others.
local function sum(world, number)
  local total = world:allreduce(number)
  return total
end

ranks(3, function(world)
  for step = 1, 5 do
    if step == 2 and world.rank == 1 then sum(world, 7) end -- extra
    sum(world, 1) -- usual
  end
end)
