# shellcheck shell=bash
# The launchers of the real libraries, which both stay on the loopback interface.
for tool in mpicc.mpich mpifort.mpich mpicc.openmpi mpifort.openmpi; do
    command -v "$tool" >/dev/null || exit 77
done
# Open MPI 5 takes that interface only if there is no other, so the test starts again in a network
# of its own.
if [[ -z ${OWN_NETWORK:-} && $(mpirun.openmpi --version) != *') 4.'* ]]; then
    unshare --map-root-user --net /sbin/ip link set lo up || exit 77
    # shellcheck disable=SC2016 # the new shell expands it
    OWN_NETWORK=1 exec unshare --map-root-user --net bash -euc '/sbin/ip link set lo up; . "$0"' "$0"
fi
export UCX_TLS=self,sm UCX_NET_DEVICES=lo
# shellcheck disable=SC2034 # used through `launcher`
mpich=(mpiexec.mpich -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1)
# shellcheck disable=SC2034
openmpi=(mpirun.openmpi --allow-run-as-root --oversubscribe --host localhost:4096 --bind-to none
    --mca pml ob1 --mca btl 'self,vader,tcp' --mca btl_tcp_if_include lo
    --mca oob_tcp_if_include lo --mca osc ^ucx --mca mpi_yield_when_idle 1)
