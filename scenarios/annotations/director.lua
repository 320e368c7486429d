---@meta
-- The statements of a director. docs/reference/directors.md explains them.

---"5ms", or a number of seconds. The units are ns, us, ms, s, min and h.
---@alias mpisim.Time string|number
---@alias mpisim.Numbers integer|integer[]|fun(value: integer): boolean
---@alias mpisim.Answer integer|boolean|"none"
---@alias mpisim.ChoiceKind
---| "match" # a wildcard receive or a probe: the source
---| "buffer" # a standard send: whether it completes without its receive
---| "synchronise" # a collective: whether this rank waits for all
---| "complete" # a wait or test for any: the position among its active requests, from 0
---| "ready" # a test, or request `part` of a wait for some: whether it is complete
---| "withhold" # a nonblocking call: whether it stays unmatched until its cancel
---| "cancel" # whether the cancel wins
---| "start" # MPI_Startall: which request goes `part`-th, from 0
---| "turn" # a lock or an atomic: how many others come before it
---| "early" # MPI_Win_lock_all: whether it takes every lock before it returns
---| "gain" # a place that reads a clock: the milliseconds gained at each reading
---| "undeferred" # a place that creates OpenMP tasks: whether their creator runs them at once
---| "further" # a rank whose threads race often: how many more turns each place gets

---A call, a message or a choice. A field that makes no sense for it is nil.
---@class mpisim.Event
---@field job integer 0, then each spawned job in turn
---@field rank integer of the caller, in its MPI_COMM_WORLD
---@field process integer numbered across all jobs
---@field thread integer
---@field call string
---@field time number virtual seconds
---@field from? integer the sender, in its MPI_COMM_WORLD
---@field to? integer the receiver, in its MPI_COMM_WORLD
---@field peer? integer the source or destination as the call gives it; nil for any source
---@field tag? integer nil for any tag
---@field bytes? integer
---@field receives? boolean
---@field comm? "world"|"self"
---@field site lightuserdata for the selector's `line`
---@field comm_site lightuserdata for the selector's `comm`

---@class mpisim.Choice: mpisim.Event
---@field kind mpisim.ChoiceKind
---@field default mpisim.Answer
---@field options mpisim.Answer[] those that are possible now; the run waits for any other
---@field poll boolean whether "none" is an answer
---@field requests? mpisim.Event[] for "complete"
---@field ordinal integer with `attempt` and `part`, its name in a schedule
---@field attempt integer
---@field part integer

---An event fits if it fits every field. With `rank` or `from`, `job` is 0 unless it is given.
---@class mpisim.Selector
---@field job? mpisim.Numbers
---@field rank? mpisim.Numbers
---@field thread? mpisim.Numbers
---@field from? mpisim.Numbers
---@field to? mpisim.Numbers
---@field peer? mpisim.Numbers
---@field tag? mpisim.Numbers
---@field bytes? mpisim.Numbers
---@field call? string|string[]|fun(call: string): boolean
---@field line? string|integer "halo.c:41", "halo.c" or 41
---@field comm? "world"|"self"|string|integer or the line that made the communicator
---@field where? fun(event: mpisim.Event): boolean
---@field nth? mpisim.Numbers among a process's events that fit the other fields, from 1
---@field ordinal? mpisim.Numbers
---@field attempt? mpisim.Numbers
---@field part? mpisim.Numbers

---@class mpisim.Delay: mpisim.Selector
---@field by mpisim.Time

---Makes messages arrive later (with `from` or `to`), or calls begin later.
---@param rule mpisim.Delay
function delay(rule) end

---@class mpisim.Hold: mpisim.Selector
---@field till mpisim.Selector

---Keeps messages (with `from` or `to`) or calls back, until a message is sent or a call begins.
---@param rule mpisim.Hold
function hold(rule) end

---Ends a process with SIGKILL as it comes to a call.
---@param rule mpisim.Selector
function kill(rule) end

---@class mpisim.Switch: mpisim.Selector
---@field never? true
---@field always? true the default

---Decides whether standard sends are buffered.
---@param rule mpisim.Switch
function buffer(rule) end

---Decides whether collectives wait for all ranks.
---@param rule mpisim.Switch
function synchronise(rule) end
synchronize = synchronise

---@class mpisim.Match: mpisim.Selector
---@field from integer

---Gives a wildcard receive or probe, or a wait for any request, the message of one sender.
---@param rule mpisim.Match
function match(rule) end

---@class mpisim.Order: mpisim.Selector
---@field to integer
---@field from integer[]

---The same for several in a row.
---@param rule mpisim.Order
function order(rule) end

---@class mpisim.Choose: mpisim.Selector
---@field kind mpisim.ChoiceKind
---@field answer mpisim.Answer|fun(choice: mpisim.Choice): mpisim.Answer?

---Decides any choice. A function that returns nil leaves it open.
---@param rule mpisim.Choose
function choose(rule) end

---Makes a host, or the route between two, slower. A number means the host of that rank.
---@param rule { host?: string|integer, link?: (string|integer)[], times: number }
function slow(rule) end

---@class mpisim.Expectation
---@field verdict? "clean"|"findings"
---@field runs? integer
---@field output? string a part of what the program prints
---@field class? string|string[] this and the fields below must all fit one finding
---@field rule? string|string[]
---@field severity? "error"|"warning"|"note"
---@field rank? integer
---@field line? string|integer
---@field message? string a part of it

---Makes the exit status say whether the report holds this.
---@param expectation mpisim.Expectation
function expect(expectation) end

---The model to run under, unless --model gives another.
---@param name string
function model(name) end
