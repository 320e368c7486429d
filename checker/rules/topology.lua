-- Virtual topologies.
return {
  {
    name = "missing-topology", class = "handle", severity = "error", error = "MPI_ERR_TOPOLOGY",
    standard = "8.5.5",
    message = "{call} needs a {topology} topology, which {communicator} does not have",
    labels = { "no such topology here" },
    help = "pass the communicator that the topology constructor returned",
    explanation = [[
A topology belongs to the new communicator that its constructor returns, and to duplicates of
that. The old communicator does not get it.]],
  },
  {
    name = "topology-too-large", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "8.5.1",
    message = "{call} was given a topology of {nodes} processes, but {communicator} has only {size}",
    labels = { "the topology does not fit" },
    help = "MPI_Dims_create finds a grid for any number of processes",
    explanation = [[
A grid or a graph may leave some processes out, but cannot have more nodes than the communicator
has processes.]],
  },
  {
    name = "invalid-dimension", class = "argument", severity = "error", error = "MPI_ERR_DIMS",
    standard = "8.5.1",
    message = "{call} was given {size} as the size of dimension {dimension}",
    labels = { "dims[{dimension}] is {size} here" },
    explanation = [[
Each dimension of a grid has at least one process. Only MPI_Dims_create accepts 0, for a size
that it is to choose.]],
  },
  {
    name = "dimensions-do-not-fit", class = "argument", severity = "error", error = "MPI_ERR_DIMS",
    standard = "8.5.2",
    message = "{call} cannot make a grid of {nodes} processes from fixed sizes whose product is {product}",
    labels = { "entries that are not 0 are kept" },
    help = "set every entry that MPI is to choose to 0",
    explanation = [[
MPI_Dims_create fills in only the entries of dims that are 0, and the others must divide the
number of processes. An array that was never cleared is the usual cause.]],
  },
  {
    name = "coordinate-off-grid", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "8.5.5",
    message = "{call} was given coordinate {coordinate} in dimension {dimension}, which has size {size} and is not "
      .. "periodic",
    labels = { "this point is outside the grid" },
    help = "MPI_Cart_shift gives MPI_PROC_NULL for a neighbour beyond the edge",
    explanation = [[
Coordinates wrap round only in a periodic dimension.]],
  },
  {
    name = "edges-do-not-match", class = "collective", severity = "error",
    standard = "8.5.4",
    message = "an edge in {call} is listed at only one of its ends",
    labels = { "the sources and destinations of the ranks disagree" },
    help = "if only one end knows an edge, use MPI_Dist_graph_create",
    explanation = [[
If rank A lists B as a destination, B must list A as a source, and equally often. Libraries
rarely check this, and the first neighbourhood collective then hangs.]],
  },
}
