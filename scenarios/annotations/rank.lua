---@meta
-- Ranks written in Lua. docs/reference/lua-ranks.md explains them.

---The program: each rank runs `main` between MPI_Init and MPI_Finalize. -n overrules `count`.
---@param count integer
---@param main fun(world: mpisim.Comm)
---@overload fun(main: fun(world: mpisim.Comm))
function ranks(count, main) end

---A program for `spawn`.
---@param name string
---@param main fun(world: mpisim.Comm, parent: mpisim.Comm)
function job(name, main) end

---@alias mpisim.Type "char"|"int"|"long"|"float"|"double"
---@alias mpisim.Mode "standard"|"synchronous"|"ready"|"buffered"
---@alias mpisim.Op "sum"|"prod"|"min"|"max"|fun(left: any, right: any): any
---@alias mpisim.Send { to: integer, tag?: integer, mode?: mpisim.Mode, type?: mpisim.Type }
---@alias mpisim.Receive { from?: integer, tag?: integer, size?: integer, type?: mpisim.Type }
---@alias mpisim.Probe { from?: integer, tag?: integer }
---@alias mpisim.Slots { size?: integer }
---@alias mpisim.Rooted { root?: integer, size?: integer }
---@alias mpisim.Reduce { op?: mpisim.Op, root?: integer, type?: mpisim.Type, size?: integer }

---@class mpisim.Status
---@field source integer
---@field tag integer
---@field bytes integer
---@field cancelled? true then the other fields are nil

---@class mpisim.Request
---@field wait fun(self): any, mpisim.Status? returns what the blocking call would
---@field test fun(self): boolean, any, mpisim.Status?
---@field cancel fun(self)
---@field free fun(self)

---@class mpisim.Keyval
---@field free fun(self)

---@alias mpisim.Accumulate { to: integer, at?: integer, op?: "sum"|"prod"|"min"|"max"|"replace" }

---@class mpisim.Window
---@field put fun(self, numbers: number|number[], how: { to: integer, at?: integer })
---@field accumulate fun(self, numbers: number|number[], how: mpisim.Accumulate)
---@field get fun(self, how: { from: integer, at?: integer }): fun(): number
---@field load fun(self, at?: integer): number
---@field store fun(self, number: number, at?: integer)
---@field fence fun(self)
---@field lock fun(self, rank: integer, shared?: boolean)
---@field unlock fun(self, rank: integer)
---@field flush fun(self, rank: integer)
---@field free fun(self)

---@class mpisim.Comm
---@field rank integer
---@field size integer
---@field remote_size integer|false false unless it is an intercommunicator
---@field package handle integer
---@field send fun(self, value: any, how: mpisim.Send)
---@field isend fun(self, value: any, how: mpisim.Send): mpisim.Request
---@field recv fun(self, how?: mpisim.Receive): any, mpisim.Status
---@field irecv fun(self, how?: mpisim.Receive): mpisim.Request
---@field sendrecv fun(self, value: any, how: mpisim.Send|mpisim.Receive): any, mpisim.Status
---@field probe fun(self, how?: mpisim.Probe): mpisim.Status
---@field iprobe fun(self, how?: mpisim.Probe): mpisim.Status?
---@field barrier fun(self)
---@field bcast fun(self, value: any, how?: mpisim.Rooted): any
---@field gather fun(self, value: any, how?: mpisim.Rooted): any[]?
---@field scatter fun(self, values?: any[], how?: mpisim.Rooted): any
---@field allgather fun(self, value: any, how?: mpisim.Slots): any[]
---@field alltoall fun(self, values: any[], how?: mpisim.Slots): any[]
---@field reduce fun(self, value: any, how?: mpisim.Reduce): any
---@field allreduce fun(self, value: any, how?: mpisim.Reduce): any
---@field scan fun(self, value: any, how?: mpisim.Reduce): any
---@field exscan fun(self, value: any, how?: mpisim.Reduce): any
---@field ibarrier fun(self): mpisim.Request
---@field ibcast fun(self, value: any, how?: mpisim.Rooted): mpisim.Request
---@field igather fun(self, value: any, how?: mpisim.Rooted): mpisim.Request
---@field iscatter fun(self, values?: any[], how?: mpisim.Rooted): mpisim.Request
---@field iallgather fun(self, value: any, how?: mpisim.Slots): mpisim.Request
---@field ialltoall fun(self, values: any[], how?: mpisim.Slots): mpisim.Request
---@field ireduce fun(self, value: any, how?: mpisim.Reduce): mpisim.Request
---@field iallreduce fun(self, value: any, how?: mpisim.Reduce): mpisim.Request
---@field iscan fun(self, value: any, how?: mpisim.Reduce): mpisim.Request
---@field iexscan fun(self, value: any, how?: mpisim.Reduce): mpisim.Request
---@field window fun(self, numbers: number|number[], how?: { type?: mpisim.Type }): mpisim.Window
---@field dup fun(self): mpisim.Comm
---@field split fun(self, colour?: integer, key?: integer): mpisim.Comm?
---@field merge fun(self, high?: boolean): mpisim.Comm
---@field spawn fun(self, job: string, count?: integer, ...: string|number): mpisim.Comm
---@field free fun(self)
---@field disconnect fun(self)
---@field set_name fun(self, name: string)
---@field set_attr fun(self, key: mpisim.Keyval, value: any)
---@field get_attr fun(self, key: mpisim.Keyval): any
---@field delete_attr fun(self, key: mpisim.Keyval)
---@field abort fun(self, code?: integer)

---@class mpisim.Callbacks
---@field copy? fun(value: any, comm: mpisim.Comm): any the duplicate's value, or nil for none
---@field delete? fun(value: any, comm: mpisim.Comm)

---@class mpisim.Mpi
---@field world mpisim.Comm
---@field self mpisim.Comm
---@field ANY_SOURCE integer
---@field ANY_TAG integer
---@field PROC_NULL integer
---@field ROOT integer
---@field keyval fun(callbacks?: mpisim.Callbacks): mpisim.Keyval
---@field waitall fun(requests: mpisim.Request[]): any[], mpisim.Status[]
---@field waitany fun(requests: mpisim.Request[]): integer?, any, mpisim.Status?
---@field buffer_attach fun(bytes: integer)
---@field buffer_detach fun()
---@field tag_ub fun(): integer
---@field wtime fun(): number
---@field now fun(): number the same clock without an MPI call, so also after `finalize`
---@field sleep fun(time: mpisim.Time)
---@field compute fun(flops: number) takes as long as this rank's host needs for them
---@field finalize fun()
---@field finalized fun(): boolean
---@field exit fun(status?: integer) ends the process as it is, without MPI_Finalize
mpi = {}
