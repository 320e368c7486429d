-- A rule's arguments and labels go by name, and a wrong use stops the build.
local harness = require("harness")
local shell = require("shell")

local RIGHT_AND_WRONG = {
  { "call_fault(RULE_INVALID_COLOR, .color = x)",
    "call_fault(RULE_INVALID_COLOR, .colour = x)",
    "call_fault(RULE_INVALID_COLOR, .tag = x)",
    "call_fault(RULE_INVALID_COLOR, .color = x, .tag = x)",
    "call_fault(RULE_INVALID_COLOR)",
    "call_fault(RULE_INVALID_COLOR, x)",
    "call_fault(RULE_INVALID_COLOR, .color = 7)",
    "call_fault(RULE_ID_INVALID_COLOR, ARGUMENTS(x))" },
  { "call_fault(RULE_NULL_HANDLE, .constant = x, .argument = x)",
    "call_fault(RULE_NULL_HANDLE, .argument = x, .argument = x)" },
  { "call_fault_with(RULE_SECOND_INIT, .first = 1)",
    "call_fault_with(RULE_SECOND_INIT, .freed = 1)",
    "call_fault_with(RULE_SECOND_INIT, 1)" },
  { "call_fault(x ? RULE_NEGATIVE_COUNT : RULE_NEGATIVE_LENGTH, .argument = x, .value = x)",
    "call_fault(x ? RULE_NEGATIVE_COUNT : RULE_UNKNOWN_CONSTANT, .argument = x, .value = x)" },
  { "LABEL(RULE_DEADLOCK, bystander)", "LABEL(RULE_DEADLOCK, gathers)" },
}

---@param expression string
local function compiles(expression)
  shell.write("use.c", ('#include "core/rank/call/call.h"\nint f(const char *x) { return %s; }\n')
    :format(expression))
  local command = { "gcc", "-fsyntax-only", "use.c", "-I" .. harness.root }
  for _, folder in ipairs({ "checker/rules", "core/api", "core/api/include" }) do
    table.insert(command, ("-I%s/%s"):format(harness.build, folder))
  end
  local result = shell.run(command)
  return result.status == 0, result.stderr
end

for _, uses in ipairs(RIGHT_AND_WRONG) do
  for index, use in ipairs(uses) do
    local passed, complaints = compiles(use)
    harness.check(passed == (index == 1), "%s %s", use, passed and "compiles" or complaints)
  end
end

local function refuses(fields, problem)
  shell.write("rules.lua", ([[
    local function rule(name, fields)
      fields.name, fields.class, fields.severity, fields.explanation = name, "gap", "note", ""
      fields.message = fields.message or ""
      return fields
    end
    return { rule("a", { family = "f", labels = { "", { made = "" } } }), rule("b", { %s }) }
  ]]):format(fields))
  local generator = harness.root .. "/checker/rules/generator/generate.lua"
  local result = shell.run({ "lua5.4", generator, ".", "rules.lua" })
  harness.equal(result.status, 1)
  harness.contains(result.stderr, "rules.lua: rule b: " .. problem)
end

refuses('message = "{1}"', "bad placeholder {1}")
refuses('message = "{own_tag}"', "only a label can have {own_tag}")
refuses('labels = { "{tag} {own_peer}" }', "its labels mix")
refuses('labels = { "one", "two" }', "label 2 needs a name")
refuses('family = "f", labels = { "", { freed = "" } }', "label 2 needs a name")
