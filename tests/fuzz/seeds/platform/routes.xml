<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <config><prop id="network/model" value="CM02"/></config>
  <zone id="world" routing="Floyd">
    <host id="a" speed="1Gf" speed_file="ignored"/>
    <host id="b&amp;" speed="1Gf"><prop id="key" value="value"/></host>
    <link id="wire" bandwidth="1GBps" latency="5us"/>
    <route src="a" dst="b&amp;"><link_ctn id="wire"/></route>
  </zone>
</platform>
