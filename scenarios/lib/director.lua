-- The simulator's side of a scenario: scenarios/director/director.c calls these functions.
local declarations = require "scenarios.lib.declarations"
local expectation = require "scenarios.lib.director.expectation"
local runs = require "scenarios.lib.director.run"
local schema = require "models.sandbox.schema"
local script = require "models.sandbox.script"
local statements = require "scenarios.lib.director.statements"

local director = {}

local host, expect_fields
local run ---@type Run
local expectations
local reading = false -- the script's top level is running
local first_reading = true

---@param given table the functions of scenarios/director/host.c
function director.connect(given)
  host, expect_fields = given, expectation.fields(given.classes)
end

local function read_statement(name, given, fields, needs)
  local line = script.line()
  if not reading then
    script.fail(line, "%s belongs at the top level of the scenario, not inside a rule", name)
  end
  local read = schema.read(given, fields, name, line)
  for _, key in ipairs(needs or {}) do
    if read[key] == nil then
      script.fail(line, "%s needs '%s'", name, key)
    end
  end
  return read, line
end

local function expect(given)
  local wanted, line = read_statement("expect", given, expect_fields)
  if next(wanted) == nil then
    script.fail(line, 'expect needs something to expect, such as verdict = "clean"')
  end
  table.insert(expectations, { wanted = wanted, line = line, text = expectation.describe(given) })
end

local function print_line(...)
  local words = table.pack(...)
  for position = 1, words.n do
    words[position] = tostring(words[position])
  end
  if first_reading or not reading then
    host.write_line(table.concat(words, "\t"))
  end
end

local no_mpi = setmetatable({}, {
  __index = function()
    script.fail(script.line(), "mpi can be used only inside the function of ranks or of a job")
  end,
})

---Runs the script, for a new run.
---@param text string
---@return Declared
function director.start(text)
  local declared, globals = declarations.new()
  globals.expect, globals.print, globals.mpi = expect, print_line, no_mpi
  run, expectations = runs.new(host), {}
  for name, statement in pairs(statements) do
    globals[name] = function(given)
      run.statement = name
      statement.define(run, (read_statement(name, given, statement.fields, statement.needs)), given)
    end
  end

  reading = true
  script.run(text, globals)
  reading, first_reading = false, false
  declared.topics = run.book.topics
  return declared
end

---A process has come to a call.
function director.call(event)
  run.book:apply("call", event)
end

---The call begins.
function director.entry(event)
  run.book:apply("entry", event)
end

function director.message(event)
  run.book:apply("message", event)
  run.book:apply("sent", event)
end

function director.choose(choice)
  return run:choose(choice)
end

function director.blame(held, stuck)
  return run:blame(held, stuck)
end

---@return { line: integer, text: string }[]
function director.idle_rules()
  local idle = {}
  for _, rule in ipairs(run.rules) do
    if not host.was_applied(rule.number) then
      local text = ("this %s rule never applied: %s"):format(rule.name, statements[rule.name].idle)
      idle[#idle + 1] = { line = rule.line, text = text }
    end
  end
  return idle
end

---@return { line: integer, text: string, met: boolean }[]
function director.judge(report)
  local results = {}
  for position, each in ipairs(expectations) do
    local instead = expectation.check(each.wanted, report)
    local text = instead and ("expected %s, but %s"):format(each.text, instead)
      or "as expected: " .. each.text
    results[position] = { line = each.line, met = not instead, text = text }
  end
  return results
end

return director
