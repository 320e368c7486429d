<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- Two clusters of 4 hosts, 10 ms apart. Ranks 0-3 run in the east and 4-7 in the west. -->
  <zone id="world" routing="Full">
    <cluster id="east" prefix="east-" suffix="" radical="0-3" speed="2Gf"
             bw="1.25GBps" lat="5us" router_id="east-gate"/>
    <cluster id="west" prefix="west-" suffix="" radical="0-3" speed="1Gf"
             bw="1.25GBps" lat="5us" router_id="west-gate"/>
    <link id="long-haul" bandwidth="125MBps" latency="10ms"/>
    <zoneRoute src="east" dst="west" gw_src="east-gate" gw_dst="west-gate">
      <link_ctn id="long-haul"/>
    </zoneRoute>
  </zone>
</platform>
