<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" gp_index="1000" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001">
    <object type="Package" gp_index="1001" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001">
      <info name="CPUVendor" value="GenuineIntel"/>
      <info name="CPUModel" value="Intel(R) Xeon(R) Processor"/>
      <info name="CPUFamilyNumber" value="6"/>
      <info name="CPUModelNumber" value="207"/>
      <object type="Group" gp_index="1002" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001">
        <object type="NUMANode" gp_index="1003" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001">
        </object>
        <object type="PU" gp_index="1004" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001">
        </object>
        <object type="Bridge" gp_index="1005" bridge_type="0-1" bridge_pci="0000:[00-00]">
          <object type="Bridge" gp_index="1006" bridge_type="1-1" bridge_pci="0000:[00-00]" pci_busid="ffff:1f:0e.0" pci_type="0604 [0000:0000] [0000:0000] 00" pci_link_speed="0.000000">
            <object type="PCIDev" gp_index="1007" pci_busid="0000:00:03.0" pci_type="0200 [1af4:1041] [0000:0000] 00" pci_link_speed="0.000000">
              <object type="OSDev" gp_index="1008" name="eth0" osdev_type="2">
              </object>
            </object>
          </object>
          <object type="Bridge" gp_index="1009" bridge_type="1-1" bridge_pci="0000:[00-00]" pci_busid="ffff:1f:11.0" pci_type="0604 [0000:0000] [0000:0000] 00" pci_link_speed="63.015385">
            <object type="PCIDev" gp_index="2" pci_busid="0000:00:06.0" pci_type="0302 [10de:2335] [0000:0000] 00" pci_link_speed="63.015385">
            </object>
          </object>
        </object>
      </object>
    </object>
  </object>
</topology>
