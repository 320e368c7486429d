<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- One machine. Every message is a copy through its memory. -->
  <zone id="laptop" routing="Full">
    <host id="laptop" speed="3Gf" core="8"/>
    <link id="memory" bandwidth="10GBps" latency="300ns"/>
    <route src="laptop" dst="laptop" symmetrical="NO">
      <link_ctn id="memory"/>
    </route>
  </zone>
</platform>
