-- What a test in Lua needs. It starts in an empty folder with mpisim on the PATH, and passes if it
-- reaches its end.
local json = require("dkjson")
local shell = require("shell")

local harness = {
  root = os.getenv("ROOT"), -- of the source tree
  build = os.getenv("BUILD"),
  sanitized = os.getenv("SANITIZED") ~= nil, -- a run then costs three times as much
  updating = os.getenv("UPDATE") == "1",
  run = shell.run,
  quote = shell.quote,
  read = shell.read,
  write = shell.write,
}

local latest ---@type Result?

--- Ends the test, showing the caller's line and the latest mpisim command.
function harness.check(condition, format, ...)
  if condition then return condition end
  local level = 2
  while debug.getinfo(level, "S").source == debug.getinfo(1, "S").source do level = level + 1 end
  local caller = debug.getinfo(level, "Sl")
  print(("%s:%d: %s"):format(caller.source:match("[^/]*$"), caller.currentline, format:format(...)))
  if latest then
    print(("after `%s`, with status %d:\n%s%s"):format(latest.command, latest.status,
      latest.stdout:sub(1, 1000), latest.stderr))
  end
  os.exit(1)
end

function harness.equal(actual, expected)
  harness.check(actual == expected, "expected %s\n but got %s", expected, actual)
end

function harness.contains(text, part)
  harness.check(text:find(part, 1, true), "expected to find: %s\nin: %s", part, text:sub(1, 2000))
end

function harness.lacks(text, part)
  harness.check(not text:find(part, 1, true), "did not expect to find: %s", part)
end

function harness.skip(reason)
  print(reason)
  os.exit(77)
end

--- All of a table of cases that take the same ways through mpisim, but under the sanitizers only
--- one in `stride`.
function harness.sample(cases, stride)
  local chosen = {}
  for index = 1, #cases, harness.sanitized and stride or 1 do
    chosen[#chosen + 1] = cases[index]
  end
  return chosen
end

function harness.read_json(path)
  local text = harness.check(shell.read(path), "%s was not written", path)
  return harness.check(json.decode(text), "%s is not JSON", path)
end

---@param arguments Command
---@return Result
function harness.mpisim(arguments)
  latest = shell.run("mpisim " .. shell.join(arguments))
  return latest
end

--- Runs a command with --json, as in report("run -n 2 a.c").
---@param arguments Command
---@return table report, Result result
function harness.report(arguments)
  os.remove("report.json")
  local result = harness.mpisim((shell.join(arguments):gsub("^%S+", "%0 --json report.json")))
  return harness.read_json("report.json"), result
end

--- Compares text with a file of the source tree, or with --update makes it the file's.
function harness.matches_file(text, path)
  if shell.read(path) == text then return end
  if harness.updating then return shell.write(path, text) end
  shell.write("actual.txt", text)
  latest = nil
  harness.check(false, "the text differs; if it is right, run this test with --update\n%s",
    shell.run({ "diff", "-uN", path, "actual.txt" }).stdout)
end

return harness
