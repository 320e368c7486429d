-- Turns the rule files into C. Usage: generate.lua OUTPUT_FOLDER RULE_FOLDER/*.lua
-- CONTRIBUTING.md describes the fields of a rule.

---@class Rule
---@field name string
---@field class string
---@field severity "error"|"warning"|"note"
---@field error? string the MPI error class that the call returns
---@field standard? string the section of MPI 5.0
---@field message string
---@field family? string rules that code chooses among, which share their arguments and labels
---@field labels? (string|table<string, string>)[]
---@field notes? string[]
---@field help? string
---@field help_for? table<string, string> in place of `help`, for one of HELP_CASES
---@field may_wrap? string an argument that an overflow may have made negative
---@field explanation string
---@field supersedes? string[] consequences: rules, or "class:NAME", left out of the same run
---@field supersedes_here? string[] the same, but only where the two share a source line
---@field file string set by the generator

local rule_folder = arg[0]:match("^(.*)/generator/")
local example_folder = rule_folder .. "/../../tests/rules"
local example = dofile(rule_folder .. "/generator/example.lua")

--- What the output depends on. A folder's time changes when a file is added to it.
local inputs = { rule_folder, example_folder, rule_folder .. "/generator/example.lua" }

local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do set[word] = true end
  return set
end

local CLASS_LIST = {
  { "lifecycle", "the order of initialisation, finalisation and sessions" },
  { "attribute", "keyvals and their callbacks" },
  { "connection", "spawning, connecting and disconnecting" },
  { "argument", "invalid values" },
  { "handle", "handles that are null, freed, uncommitted or of the wrong kind" },
  { "leak", "what is never freed or completed" },
  { "request", "requests used in the wrong state" },
  { "buffer", "buffers that are touched too early, overlap or are too small" },
  { "type", "type signatures that differ, and truncation" },
  { "collective", "collective calls or arguments that differ between ranks" },
  { "deadlock", "deadlocks, real or under less buffering" },
  { "unmatched", "messages that are never received" },
  { "rma", "one-sided epochs and conflicting accesses" },
  { "thread", "thread levels" },
  { "io", "the rules of file access" },
  { "crash", "signals, aborts and non-zero exits" },
  { "gap", "what a run needed and did not get" },
}
local CLASSES = {}
for _, class in ipairs(CLASS_LIST) do CLASSES[class[1]] = true end
local SEVERITIES = set_of("error warning note")
local BUILT_IN_PLACEHOLDERS = set_of("call own_call ranks count functions object")
local HELP_CASES = { "fortran", "python", "lua", "window", "file", "collective" }
local WRAP_NOTE = "a 32-bit int turns {$^} into {$}, so the number may have overflowed"
local REQUIRED = { "name", "class", "severity", "message", "explanation" }
local FIELD_TYPES = {
  name = "string", class = "string", severity = "string", error = "string", standard = "string",
  message = "string", labels = "table", notes = "table", help = "string", explanation = "string",
  supersedes = "table", supersedes_here = "table", family = "string", help_for = "table",
  may_wrap = "string",
}

---@param rule Rule
local function require_that(condition, rule, problem, ...)
  if condition then return end
  io.stderr:write(("%s: rule %s: %s\n"):format(rule.file, rule.name, problem:format(...)))
  os.exit(1)
end

--- The names that C gives to a rule, or to all of a family, in the order of the wire.
---@class Family
---@field arguments string[]
---@field own_arguments string[] those of one location, for its label
---@field labels string[]
---@field in_labels? string which of the two kinds of argument its labels use

---@type table<string, Family> by the tag of its struct
local families = {}

local function tag_of(rule)
  return (rule.family and rule.family .. "_rules" or rule.name .. "_rule"):gsub("-", "_")
end

local function position_in(names, name)
  for position, known in ipairs(names) do
    if known == name then return position end
  end
  table.insert(names, name)
  return #names
end

--- Returns the template with the positions of its arguments in place of their names.
local function numbered(rule, template, is_label)
  require_that(type(template) == "string", rule, "labels and notes must be strings")
  return (template:gsub("{(.-)}", function(placeholder)
    local name, rest = placeholder:match("^(%l[%l_]*)(.*)$")
    require_that(name and (rest == "" or rest == "^" or rest:match("^%?[^|]*$")
      or rest:match("^|[^|]*|[^|]*$")),
      rule, "bad placeholder {%s}", placeholder)
    if BUILT_IN_PLACEHOLDERS[name] then return nil end
    local family, is_own = families[tag_of(rule)], name:match("^own_")
    require_that(is_label or not is_own, rule, "only a label can have {%s}", name)
    local kind = is_own and "own_arguments" or "arguments"
    if is_label then family.in_labels = family.in_labels or kind end
    require_that(not is_label or family.in_labels == kind, rule,
      "its labels mix the finding's arguments with their own")
    return ("{%d%s}"):format(position_in(family[kind], name), rest)
  end))
end

--- Moves the names of the rule's arguments and labels to its family.
---@param rule Rule
local function take_names(rule)
  local family = families[tag_of(rule)] or { arguments = {}, own_arguments = {}, labels = {} }
  families[tag_of(rule)] = family
  local labels, notes = {}, {}
  rule.message = numbered(rule, rule.message)
  rule.help = rule.help and numbered(rule, rule.help)
  for index, note in ipairs(rule.notes or {}) do notes[index] = numbered(rule, note) end
  notes[#notes + 1] = rule.may_wrap and numbered(rule, (WRAP_NOTE:gsub("%$", rule.may_wrap)))
  for case, help in pairs(rule.help_for or {}) do
    require_that(set_of(table.concat(HELP_CASES, " "))[case], rule, "help_for has no case %s", case)
    rule.help_for[case] = numbered(rule, help)
  end
  for index, label in ipairs(rule.labels or {}) do
    local name, text = next(type(label) == "table" and label or { here = label })
    require_that(type(name) == "string" and position_in(family.labels, name) == index, rule,
      "label %d needs a name of its own, the same throughout a family", index)
    labels[index] = numbered(rule, text, true)
  end
  rule.labels, rule.notes = labels, notes
end

---@param rule Rule
local function check_rule(rule)
  for field, value in pairs(rule) do
    require_that(field == "file" or FIELD_TYPES[field] == type(value), rule,
      "unknown field, or wrong type: %s", field)
  end
  for _, field in ipairs(REQUIRED) do require_that(rule[field], rule, "%s is missing", field) end
  require_that(rule.name:match("^%l[%l%d-]*$"), rule, "a name is lower-case words and hyphens")
  require_that(CLASSES[rule.class], rule, "unknown class %s", rule.class)
  require_that(SEVERITIES[rule.severity], rule, "unknown severity %s", rule.severity)
  require_that(not rule.error or rule.error:match("^MPI_[%u_]*ERR_[%u_]+$"), rule,
    "%s is not an error class", rule.error)
  take_names(rule)
end

---@return Rule[] rules sorted by name
local function load_rules(files)
  local rules, by_name = {}, {}
  for _, file in ipairs(files) do
    table.insert(inputs, file)
    for _, rule in ipairs(dofile(file)) do
      rule.file = file
      check_rule(rule)
      local twin = by_name[rule.name]
      require_that(not twin, rule, "already defined in %s", twin and twin.file)
      by_name[rule.name] = rule
      rules[#rules + 1] = rule
    end
  end
  table.sort(rules, function(a, b) return a.name < b.name end)
  return rules
end

local function identifier(rule)
  return "RULE_ID_" .. rule.name:upper():gsub("-", "_")
end

local function c_string(text)
  if not text then return "NULL" end
  local function octal(character) return ("\\%03o"):format(character:byte()) end
  return '"' .. text:gsub('[%c"\\?]', octal) .. '"'
end

local function c_strings(texts)
  local items = {}
  for index, text in ipairs(texts or {}) do items[index] = c_string(text) .. ", " end
  return "(const char *const[]){" .. table.concat(items) .. "NULL}"
end

local function c_superseded(rules, rule, field)
  local items = {}
  for _, name in ipairs(rule[field] or {}) do
    local before = #items
    for _, other in ipairs(rules) do
      if other ~= rule and (name == other.name or name == "class:" .. other.class) then
        items[#items + 1] = identifier(other) .. ", "
      end
    end
    require_that(#items > before or CLASSES[name:match("^class:(.*)")], rule,
      "%s names %s, which is no other rule", field, name)
  end
  return "(const enum rule_id[]){" .. table.concat(items) .. "RULE_COUNT}"
end

--- The rule's test, which `mpisim explain` shows.
local function c_example(rule)
  for _, extension in ipairs(example.EXTENSIONS) do
    local name = rule.name .. "." .. extension
    local file <close> = io.open(example_folder .. "/" .. name)
    if file then
      table.insert(inputs, example_folder .. "/" .. name)
      local text = file:read("a")
      return ("{%s, %s, %s, %s}"):format(c_string(name),
        c_string(example.command(example.header(text), name)),
        c_string(example.version(text, "wrong").text),
        c_string(example.version(text, "right").text))
    end
  end
  return "{NULL}"
end

local function each(items, describe)
  local lines = {}
  for index, item in ipairs(items) do lines[index] = describe(item) end
  return table.concat(lines)
end

local function c_family(tag, family)
  local function fields(form, names)
    return each(names, function(name) return form:format(name) end)
  end
  return ([[
struct %s {
    enum rule_id id;
    struct BY_NAME {%s } arguments[0];
    struct BY_NAME {%s } own_arguments[0];
    struct BY_NAME {%s } labels[0];
};
]]):format(tag, fields(" const char *%s;", family.arguments),
    fields(" const char *%s;", family.own_arguments), fields(" rule_site %s;", family.labels))
end

local function ids_header(rules)
  local is_declared = {}
  local constants = each(rules, function(rule)
    local tag, id = tag_of(rule), identifier(rule)
    local declaration = is_declared[tag] and "" or c_family(tag, families[tag])
    is_declared[tag] = true
    return ("%s#define %s ((struct %s){%s})\n"):format(declaration, id:gsub("_ID", "", 1), tag, id)
  end)
  return ([[
#ifndef MPISIM_RULE_IDS_H
#define MPISIM_RULE_IDS_H

#include "core/common/rule_names.h"

enum rule_id {
%s    RULE_COUNT
};

/* The MPI error class that a call returns for this rule, or 0 (MPI_SUCCESS) if it goes on. */
int rule_error_class(enum rule_id rule);

%s
#endif
]]):format(each(rules, function(rule) return ("    %s,\n"):format(identifier(rule)) end), constants)
end

local function errors_source(rules)
  local rows = each(rules, function(rule)
    return rule.error and ("        [%s] = %s,\n"):format(identifier(rule), rule.error) or ""
  end)
  return ([[
#include "rule_ids.h"
%s
int rule_error_class(enum rule_id rule)
{
    static const int classes[RULE_COUNT + 1] = {
%s    };
    return classes[rule];
}
]]):format(rows == "" and "" or '#include "mpi.h"\n', rows)
end

local function table_source(rules)
  local rows = each(rules, function(rule)
    local explanation = rule.explanation:gsub("%s+", " "):match("^ ?(.-) ?$")
    return "    {" .. table.concat({
      ".name = " .. c_string(rule.name),
      ".class = " .. c_string(rule.class),
      ".severity = SEVERITY_" .. rule.severity:upper(),
      ".error = " .. c_string(rule.error),
      ".standard = " .. c_string(rule.standard),
      ".message = " .. c_string(rule.message),
      ".labels = " .. c_strings(rule.labels),
      ".notes = " .. c_strings(rule.notes),
      ".help = " .. c_string(rule.help),
      ".help_for = {" .. each(HELP_CASES, function(case)
        return ("[HELP_%s] = %s, "):format(case:upper(), c_string((rule.help_for or {})[case]))
      end) .. "}",
      ".explanation = " .. c_string(explanation),
      ".example = " .. c_example(rule),
      ".supersedes = " .. c_superseded(rules, rule, "supersedes"),
      ".supersedes_here = " .. c_superseded(rules, rule, "supersedes_here"),
    }, ",\n     ") .. "},\n"
  end)
  local classes = each(CLASS_LIST, function(class)
    return ('    {"%s", "%s"},\n'):format(table.unpack(class))
  end)
  return ([[
#include "checker/rules/rule.h"

const struct rule_class rule_classes[] = {
%s    {NULL},
};

const struct rule rules[RULE_COUNT] = {
%s};
]]):format(classes, rows)
end

--- Leaves a file that is already right alone, so that rewording a rule recompiles only the table.
local function update(path, text)
  local old <close> = io.open(path)
  if old and old:read("a") == text then return end
  local new <close> = assert(io.open(path, "w"))
  assert(new:write(text))
end

local function dependencies(target)
  local function escaped(path) return (path:gsub("[ #]", "\\%0")) end
  local paths = each(inputs, function(path) return " " .. escaped(path) end)
  return ("%s:%s\n"):format(escaped(target), paths)
end

local output, files = arg[1], { table.unpack(arg, 2) }
local rules = load_rules(files)
update(output .. "/rule_ids.h", ids_header(rules))
update(output .. "/rule_errors.c", errors_source(rules))
update(output .. "/rule_table.c", table_source(rules))
update(output .. "/rules.d", dependencies(output .. "/rule_ids.h"))
