<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- 512 hosts in an 8 x 8 x 8 torus. Latency grows with the number of hops. -->
  <cluster id="torus" prefix="node-" suffix="" radical="0-511" speed="2Gf"
           bw="5GBps" lat="200ns" topology="TORUS" topo_parameters="8,8,8"/>
</platform>
