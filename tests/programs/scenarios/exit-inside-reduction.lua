-- ranks: 3
-- expect: exit-without-finalize
ranks(function(world)
  world:reduce(world.rank, {
    op = function()
      mpi.exit() -- here
    end,
  })
end)
