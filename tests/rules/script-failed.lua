-- ranks: 2
ranks(function(world)
  local sum = world:allreduce(world.rank)
  assert(sum == 2, "the sum is wrong") -- wrong
  assert(sum == 1, "the sum is wrong") -- right
end)
