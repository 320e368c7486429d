-- --charge-compute makes a loop take time in proportion to its length and its host's speed.
local harness = require("harness")

harness.write("loop.c", [[
#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    volatile double sum = 0;
    double start = MPI_Wtime();
    for (int i = 0; i < 1000000; i++)
        sum += i;
    printf("%.1f ", (MPI_Wtime() - start) * 1000);
    return MPI_Finalize();
}]])

local function milliseconds(options)
  local first, second = harness.mpisim("run -n 2 " .. options).stdout:match("(%S+) (%S+)")
  return tonumber(first), tonumber(second)
end

harness.equal(milliseconds("loop.c"), 0)
harness.equal(harness.mpisim("cc -O2 --charge-compute loop.c -o loop").status, 0)
local usual = milliseconds("./loop")
harness.check(usual >= 4 and usual <= 16, "a million rounds are 1 to 4 blocks of 4 flops each")
harness.equal(milliseconds("--platform torus ./loop"), usual / 2)

harness.write("slow.lua", "slow { host = 1, times = 3 }")
local fast, slow = milliseconds("--ranks-per-host 1 --scenario slow.lua --charge-compute loop.c")
harness.check(fast > 0 and slow == 3 * fast, "the slow host should take three times as long")
