-- Reads the API table and spells out what it abbreviates. Names have no MPI_ prefix.
--
-- A row of functions/*.lua is { NAME, PARAMETERS, COLUMN = ... }; a file's `defaults` are columns
-- of all its rows. Parameters are separated by commas, and each reads
--     [out | inout] KIND [NAME][[LENGTH]] [MARK...]
-- The name defaults to the kind's (see kinds.lua). LENGTH is a parameter, a constant, * if only the
-- function can tell, or one of #peers, #members, #in, #out, #dimensions (of the communicator) and
-- #spawned. The marks are fields of Parameter, and @RANK: it matters only at that rank.
-- A function with a parameter of a kind that widens also has a large-count form, NAME_c.

---@class Parameter
---@field name string
---@field kind Kind
---@field direction "in"|"out"|"inout"
---@field length? string
---@field at? string the parameter that names the only rank where this one matters
---@field optional? boolean a null handle or pointer is legal
---@field committed? boolean the datatype must be committed
---@field unchecked? boolean the impl_ function gets it as the program gave it
---@field unless_no_op? boolean the buffer, count and datatype are ignored under MPI_NO_OP
---@field verbatim? boolean Fortran keeps the leading blanks of the string
---@field large_only? boolean only the large-count form has it
---@field of_form? boolean the impl_ function gets it in struct form, or not at all

---@class Function
---@field name string
---@field title string the name in findings, without _c
---@field chapter string
---@field parameters Parameter[]
---@field impl? Function the row whose impl_ function does the work
---@field impl_parameters Parameter[] `parameters`, and the large_only ones that this form lacks
---@field form? "blocking"|"nonblocking"|"persistent" if the operation has several forms
---@field large? boolean the kinds have their wide types
---@field nonblocking? string the name of that form, which takes a request in place of a status
---@field persistent? string the name of that form
---@field waits? string words of waits.lua: whom it, or the completion of its request, may wait for
---@field same_as? string the function whose work it does, and whose parameters it has by default
---@field generic? boolean one impl_object_ function serves the rows that differ in their first word
---@field refuses? string it has no work: while MPI_T is open, it returns this MPI_T_ERR_ constant
---@field wide? boolean it has only the wide types, under its own name
---@field replaced_by? string it was removed from the standard, in favour of this one
---@field returns? string the kind of its result, if that is not an error code
---@field value? string a C expression that is all there is to it
---@field variadic? boolean
---@field collective? boolean its buffers, counts and datatypes are unchecked, as they may be junk
---@field unchecked? boolean all its parameters are
---@field keeps_buffers? boolean even its blocking form uses its buffers after it has returned
---@field partitioned? boolean it keeps its buffer, and uses it a piece at a time
---@field blames_files? boolean its errors go to the handler of MPI_FILE_NULL
---@field any_layout? boolean the impl_ function gets its parameters as untyped pointers
---@field names_abi? boolean the libraries of other ABIs have their own C function
---@field c_only? boolean
---@field no_f08? boolean
---@field standalone? boolean build systems probe it, so it also works outside mpisim
---@field any_time? boolean this and the next seven are the call flags of core/rank/call/call.h
---@field starts_mpi? boolean
---@field world_model? boolean
---@field any_thread? boolean
---@field communicates? boolean
---@field no_handler? boolean
---@field finalizes? boolean
---@field receives? boolean

local kinds = require("kinds")
local list = require("list")
local waits = require("waits")

local CHAPTERS = list.words([[point_to_point requests datatypes collectives communicators attributes
  topologies environment errors processes one_sided files tools removed]])
local MARKS = list.set("optional committed unchecked unless_no_op large_only of_form verbatim")
local COLLECTIVE_JUNK = list.set("buffer count displacement aint datatype")

---@return Parameter
local function read_parameter(text)
  local parameter = { direction = "in", length = text:match("%[(.*)%]") }
  local words = list.words((text:gsub("%[.*%]", "")))
  if words[1] == "out" or words[1] == "inout" then parameter.direction = table.remove(words, 1) end
  parameter.name = table.remove(words, 1)
  parameter.kind = kinds[parameter.name] or error("unknown kind in: " .. text)
  for _, word in ipairs(words) do
    if MARKS[word] then
      rawset(parameter, word, true)
    elseif word:find("^@") then
      parameter.at = word:sub(2)
    else
      parameter.name = word
    end
  end
  return parameter
end

---@return Parameter[]
local function read_parameters(text)
  return list.map(list.matches(text, "[^,]+"), read_parameter)
end

local function read_constants(text, prefix)
  return list.map(list.words(text), function(word)
    local name, value = word:match("(.*)=(.*)")
    return { name = name, value = math.tointeger(value), prefix = prefix }
  end)
end

local function widens(parameters)
  return list.find(parameters, function(parameter) return parameter.kind.wide end) ~= nil
end

local function read_callback(row)
  local callback = list.merge(row, { name = row[1], parameters = read_parameters(row[2]) })
  local type = "MPI_" .. callback.name
  callback.constants = read_constants(row.predefined or "")
  kinds[callback.name] = {
    name = callback.name, callback = callback, c = type .. " *", optional = row.predefined ~= nil,
    wide = widens(callback.parameters) and type .. "_c *" or nil,
  }
  return callback
end

--- Whether the row shows that the call involves other processes.
---@param fn Function
local function may_block(fn)
  local shared = list.set("comm win file")
  return fn.communicates or fn.nonblocking or fn.partitioned or fn.finalizes or fn.keeps_buffers
    or list.find(fn.parameters or {}, function(parameter)
      return shared[parameter.kind.name] and parameter.direction ~= "in"
    end)
end

---@param fn Function
local function check_waits(fn)
  assert(fn.waits or not may_block(fn), fn.name .. " must say whom it waits for: see waits.lua")
  for _, word in ipairs(list.words(fn.waits or "")) do
    assert(waits[word], fn.name .. " waits for " .. word .. ", which is not in waits.lua")
  end
end

---@return Function
local function read_row(row, chapter, defaults)
  local fn = list.merge(defaults, row, { name = row[1], chapter = chapter })
  fn.parameters = row[2] and read_parameters(row[2])
  fn.form = (fn.nonblocking or fn.persistent) and "blocking"
  for _, parameter in ipairs(fn.parameters or {}) do
    local junk = fn.collective and COLLECTIVE_JUNK[parameter.kind.name]
    parameter.unchecked = parameter.unchecked or fn.unchecked or junk
    parameter.of_form = fn.form and parameter.kind.name == "status"
  end
  check_waits(fn)
  return fn
end

--- The rows that turn each kind of handle into an integer and back.
local function conversion_rows()
  local rows = {}
  for _, kind in ipairs(list.sorted_values(kinds)) do
    for _, names in ipairs(kind.handle and { { "toint", "fromint" }, { "c2f", "f2c" } } or {}) do
      list.append(rows, {
        { kind.handle .. "_" .. names[1], kind.name .. " handle", returns = "fortran_handle",
          value = "(int)(intptr_t)handle", c_only = true },
        { kind.handle .. "_" .. names[2], "fortran_handle number", returns = kind.name,
          value = ("(%s)(intptr_t)number"):format(kind.c), c_only = true },
      })
    end
  end
  return rows
end

---@return Function[]
local function read_rows()
  local rows, by_name = {}, {}
  local function read_chapter(chapter, its_rows)
    for _, row in ipairs(its_rows) do
      rows[#rows + 1] = read_row(row, chapter, its_rows.defaults or {})
      by_name[row[1]] = rows[#rows]
    end
  end
  for _, chapter in ipairs(CHAPTERS) do read_chapter(chapter, require("functions." .. chapter)) end
  read_chapter("conversions", conversion_rows())
  for _, row in ipairs(rows) do
    if not row.value then
      row.impl = assert(by_name[row.same_as or row.name], row.same_as)
      row.parameters = row.parameters or row.impl.parameters
    end
  end
  return rows
end

---@param row Function
---@return Function[]
local function forms_of(row)
  local forms = { row }
  local function add(form, ending)
    local kept = list.filter(row.parameters, function(parameter) return not parameter.of_form end)
    forms[#forms + 1] = list.merge(row,
      { name = row[form], form = form, parameters = list.append(kept, read_parameters(ending)) })
  end
  if row.nonblocking then add("nonblocking", "out request of_form") end
  if row.persistent then
    add("persistent", (row.collective and "hints info of_form, " or "") .. "out request of_form")
  end
  return forms
end

---@param fn Function
---@return Function[]
local function widths_of(fn)
  local shared = list.merge(fn, { title = fn.name, impl_parameters = fn.parameters })
  local plain = list.merge(shared, {
    large = fn.wide,
    parameters = list.filter(fn.parameters, function(each) return not each.large_only end),
  })
  if fn.same_as or not widens(fn.parameters) then return { plain } end
  return { plain, list.merge(shared, { name = fn.name .. "_c", large = true }) }
end

local callbacks = list.map(require("callbacks"), read_callback)
local rows = read_rows()

return {
  kinds = kinds,
  callbacks = callbacks,
  chapters = list.append(CHAPTERS, { "conversions" }),
  --- Groups of { name, value }, with the columns of constants.lua.
  constants = list.map(require("constants"), function(group)
    return list.merge(group, { members = read_constants(group[1], group.prefix) })
  end),
  --- The rows that have an impl_ function of their own.
  impls = list.filter(rows, function(row) return row.impl == row end),
  --- Every C function.
  functions = list.flat_map(list.flat_map(rows, forms_of), widths_of),
}
