-- Prints the man page, which is what --help says of every command. Usage: man_page.lua MPISIM
local WRAPPERS = { cc = true, ["c++"] = true, fc = true } -- their --help is the compiler's

local function output_of(arguments)
  local pipe = assert(io.popen(("'%s' %s"):format(arg[1]:gsub("'", [['\'']]), arguments)))
  local text = pipe:read("a")
  assert(pipe:close())
  return text
end

local function escaped(text)
  return "\\&" .. text:gsub("\\", "\\e"):gsub("%-", "\\-"):gsub("'", "\\(aq")
end

local function write(request, text)
  io.write(request, "\n", text and escaped(text) .. "\n" or "")
end

--- Options become tagged paragraphs, and other indented lines are kept as they are.
local function write_help(help)
  for line in help:gmatch("[^\n]+") do
    local option, description = line:match("^  (%-.-)   *(.*)")
    if option then
      write(".TP", option)
      io.write(escaped(description), "\n")
    elseif line:match("^  ") then
      write(".nf", line)
      write(".fi")
    else
      write(".PP", line)
    end
  end
end

local overview = output_of("--help")
write(('.TH MPISIM 1 "" "%s"'):format(output_of("--version"):match("[^\n]*")))
io.write(".SH NAME\nmpisim \\- deterministic MPI simulator and conformance checker\n")
write(".SH SYNOPSIS", overview:match("^Usage: ([^\n]*)"))
write(".SH DESCRIPTION", overview:match("\n\n([^\n]*)"))
write(".SH COMMANDS")
for name, summary in overview:match("Commands:(\n.-\n)\n"):gmatch("  (%S+) +([^\n]*)") do
  write(".SS " .. name)
  write_help(WRAPPERS[name] and summary .. "." or output_of(name .. " --help"))
end
write(".SH EXIT STATUS", (overview:match("Exit status: (.*)\n"):gsub("\n", " ")))
write(".SH ENVIRONMENT")
write(".TP\nNO_COLOR", "If set, reports have no colour on a terminal either.")
write(".TP\nXDG_CACHE_HOME", "Holds the programs that mpisim has compiled from source.")
