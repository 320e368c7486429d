-- Platforms, placement and the times that follow from them.
local harness = require("harness")

local ping_pong = harness.quote(harness.root .. "/tests/commands/data/ping-pong.c")

local function near(actual, expected, tolerance)
  harness.check(actual and math.abs(actual - expected) <= expected * tolerance + 0.1,
    "expected %s, but got %s", expected, actual)
end

local function one_way(options, bytes, peer)
  local command = ("run -n %d %s %s %d %d"):format(peer + 1, options, ping_pong, bytes, peer)
  return tonumber(harness.mpisim(command).stdout)
end

near(one_way("", 1000000, 1), 0.2 + 50, 0)
near(one_way("", 1000000, 2), 2 + 100, 0)
near(one_way("--ranks-per-host 1", 1000000, 1), 2 + 100, 0)
near(one_way("--platform torus --ranks-per-host 2", 1000000, 1), 0.2 + 50, 0)
near(one_way("--platform laptop", 1000000, 1), 0.3 + 100, 0)
near(one_way("--platform torus", 0, 3), 3 * 0.2, 0)
near(one_way("--platform fat-tree", 0, 16), 4 * 0.5, 0)
near(one_way("--platform two-sites", 1000000, 4), 10010 + 8000, 0)
near(one_way("--platform two-sites --network flows", 1000000, 4), 10010 + 8000, 0.001)
-- SimGrid's LV08 multiplies latency by 13.01, and uses 97% of a link, less 5% for acknowledgements.
near(one_way("--platform two-sites --network tcp", 1000000, 1), 130.1 + 800 / 0.97 * 1.05, 0.05)

harness.write("flows.lua", [[
ranks(8, function(world)
  local senders = tonumber(arg[1])
  if world.rank < senders then
    world:send(("x"):rep(12500000), { to = world.rank + 4 })
  elseif world.rank >= 4 and world.rank < 4 + senders then
    world:recv()
    print(mpi.wtime())
  end
end)]])
for options, expected in pairs { ["flows flows.lua 1"] = 0.11, ["flows flows.lua 2"] = 0.21,
  ["routes flows.lua 2"] = 0.11 } do
  local output = harness.mpisim("run --platform two-sites --network " .. options).stdout
  harness.equal(select(2, output:gsub("\n", "")), tonumber(options:sub(-1)))
  for time in output:gmatch("%S+") do near(1000 * tonumber(time), 1000 * expected, 0.01) end
end

local plain = [[
<platform version="4.1">
  <zone id="z" routing="Full">
    <host id="n10" speed="1Gf"/>
    <host id="n2" speed="2Gf"/>
    <host id="n1" speed="1Gf"/>
    <link id="l" bandwidth="1MBps" latency="1ms"/>
    <route src="n1" dst="n2"><link_ctn id="l"/></route>
  </zone>
</platform>
]]
local prolog = '<?xml version="1.0"?>\n<!DOCTYPE platform SYSTEM "missing.dtd">\n'
for _, text in ipairs { plain, "\u{feff}\n" .. (prolog .. plain):gsub("\n", "\r\n"):sub(1, -3) } do
  harness.write("p.xml", text)
  near(one_way("--platform p.xml", 1000, 1), 2000, 0)
end
harness.write("instant.xml", (plain:gsub(' latency="1ms"', "")))
near(one_way("--platform instant.xml", 1000, 1), 1000, 0)
harness.write("hosts", "\u{feff}# two on the first\r\n\r\nN2 slots=2\r\nn1:1")
near(one_way("--platform p.xml --hostfile hosts", 0, 1), 0.2, 0)
near(one_way("--platform p.xml --hostfile hosts", 0, 2), 1000, 0)

-- Of a flat cluster, only as much is loaded as reaches the hostfile's hosts.
harness.write("huge.xml", [[<platform><cluster id="c" prefix="r1n" suffix=".s2" speed="1Gf"
  radical="5-9,100-999999" bw="1GBps" lat="3us"/></platform>]])
harness.write("far", "r1n7.s2\nr1n300.s2\n")
near(one_way("--platform huge.xml --hostfile far", 0, 1), 6, 0)
harness.write("far", "node-4095\nnode-0\n")
near(one_way("--hostfile far", 0, 1), 2, 0)

for _, routing in ipairs { "Floyd", "Dijkstra" } do
  local by_router = '<router id="r"/><link id="m" bandwidth="1MBps" latency="2ms"/>\z
    <route src="n2" dst="r"><link_ctn id="m"/></route><route src="n1" dst="r">'
  harness.write("routed.xml", (plain:gsub("Full", routing):gsub("<route .->", by_router)))
  near(one_way("--platform routed.xml", 0, 1), 3000, 0)
end

-- Vivaldi hosts are so many milliseconds apart, with no link. Stations share the air at its first
-- rate, and what goes from one to another crosses it twice.
local stations = [[<platform><zone id="w" routing="Wifi">%s<host id="a" speed="1Gf"/>
  <host id="b" speed="1Gf"/>%s</zone></platform>]]
local air = '<link id="air" sharing_policy="WIFI" bandwidth="8Mbps,1Mbps" latency="0ms"/>'
for text, times in pairs {
  [ [[<platform><zone id="v" routing="Vivaldi"><host id="a" speed="1Gf" coordinates="0 0 1"/>
    <host id="b" speed="1Gf" coordinates="3 4 0"/></zone></platform>]] ] = { 6000, 6000, 78060 },
  [stations:format('<prop id="access_point" value="a"/>', air)] = { 13000, 13000, 14072 },
  [stations:format("", air)] = { 13000, 26000, 28144 },
  [stations:format('<prop id="access_point" value="b"/><prop id="mcs" value="1"/>', "")
    :gsub("<zone", '<config><prop id="network/model" value="ns-3"/></config>%0')] =
    { 8000, 8000, 8660 },
} do
  harness.write("other.xml", text)
  for i, network in ipairs { "routes", "flows", "tcp" } do
    near(one_way("--platform other.xml --network " .. network, 13000, 1), times[i], 0.001)
  end
  local said = harness.mpisim(("run -n 2 --platform other.xml %s 0 1"):format(ping_pong)).stderr
  harness.equal(said:find("other.xml:1: this network/model is ignored", 1, true) ~= nil,
    text:find("ns-3", 1, true) ~= nil)
end

harness.write("compute.lua", "ranks(2, function() mpi.compute(1e9) print(mpi.wtime() // 0.1) end)")
harness.equal(harness.mpisim("run --platform p.xml compute.lua").stdout, "10.0\n5.0\n")

local function refused(options, words)
  local result = harness.mpisim(("run -n 3 %s %s 0 2"):format(options, ping_pong))
  harness.equal(result.status, 2)
  harness.contains(result.stderr, words)
end

refused("--platform p.xml", "no route from host n1 to host n10")
-- SimGrid throws, or aborts, when it is asked for one of these.
for _, text in ipairs { (plain:gsub("Full", "Floyd")),
  (plain:gsub("Full", "None"):gsub("<link .*</route>", "")) } do
  harness.write("apart.xml", text)
  refused("--platform apart.xml", "no route from host n1 to host n10")
  refused("--platform apart.xml --network tcp", "no route from host n1 to host n10")
end
refused("--platform nowhere", "one of fat-tree, laptop, torus, two-sites")
refused("--network carrier-pigeon", "must be routes, flows or tcp")
harness.write("hosts", "n1\nn7\n")
refused("--platform p.xml --hostfile hosts", "hosts:2: the platform has no host 'n7'")

harness.write("stuck.xml", (plain:gsub("<zone",
  '<config><prop id="network/bandwidth-factor" value="0"/></config>%0')))
refused("--platform stuck.xml --network tcp", "stuck.xml:2: SimGrid cannot load this <config>: ")

-- A host with many peers is given its routes in batches, and one that fails spoils no other.
harness.write("island.xml", [[<platform><zone id="z" routing="Floyd">
  <cluster id="c" prefix="c" suffix="" radical="0-39" speed="1Gf" bw="1GBps" lat="1us"/>
  <zone id="far" routing="None"><host id="island" speed="1Gf"/></zone></zone></platform>]])
harness.write("star.lua", [[ranks(40, function(world)
  if world.rank > 0 then return world:send(world:recv(), { to = 0 }) end
  for peer = 1, 39 do
    world:send("", { to = peer })
    world:recv()
  end
  print(("%.0f"):format(mpi.wtime() * 1e6))
end)]])
harness.equal(harness.mpisim("run --platform island.xml star.lua").stdout, "156\n")

for _, case in ipairs {
  { '"2Gf"', '"2Gx"', "bad.xml:4: SimGrid cannot load this platform: Parse error at bad.xml:4: \z
    unknown unit: Gx" },
  { '"n2" speed', '"n10" speed', "bad.xml:4: SimGrid cannot load this platform: " },
  { "<link ", "<lnk ", "bad.xml:6: <lnk> is not an element" },
  { "</zone>", "", "bad.xml:9: " },
  { "^", '<!DOCTYPE platform [<!ENTITY e SYSTEM "p.xml">]>', "bad.xml:1: the DOCTYPE declares" },
  { "<zone.*zone>", '<cluster radical="0-999999999"/>', "bad.xml:2: the platform has more than" },
  { "<zone.*zone>", ("<zone>"):rep(99) .. ("</zone>"):rep(99), "bad.xml:2: elements are nested" },
  { '"1ms"', '"-1ms"', "bad.xml:6: a latency must be a number from 0" },
  { '"2Gf"', '"0f"', "bad.xml:4: a speed must be" },
  { '"4.1"', '"3"', "bad.xml:1: the platform has version 3" },
  { "</zone>", "</zone><zone/>", "bad.xml:8: a platform has one zone or cluster at its top" },
  { "<zone.*zone>", "", "bad.xml:1: the platform has no host" },
  { "<zone", '<config><prop id="network/x" value="1"/></config>%0',
    "bad.xml:2: SimGrid cannot load this <config>: " },
  { ".+", "", "bad.xml:1: " },
} do
  harness.write("bad.xml", (plain:gsub(case[1], case[2])))
  refused("--platform bad.xml", case[3])
end
