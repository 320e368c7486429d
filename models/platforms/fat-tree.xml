<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- 256 hosts: 16 under each of 16 leaf switches, and 8 switches above those.
       A leaf has half as many links up as down, so traffic between leaves can congest. -->
  <cluster id="fat-tree" prefix="node-" suffix="" radical="0-255" speed="2Gf"
           bw="12.5GBps" lat="500ns" topology="FAT_TREE" topo_parameters="2;16,16;1,8;1,1"/>
</platform>
