<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" gp_index="1" os_index="0" cpuset="0x3" complete_cpuset="0x3" nodeset="0x3" complete_nodeset="0x3">
    <info name="Description" value="Two Westmere I/O hubs: GPUs 0 and 1 on one, GPU 2 on the other"/>
    <object type="Package" gp_index="2" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1">
      <info name="CPUVendor" value="GenuineIntel"/>
      <info name="CPUFamilyNumber" value="6"/>
      <info name="CPUModelNumber" value="44"/>
      <info name="CPUModel" value="Intel Xeon X5650"/>
      <object type="NUMANode" gp_index="3" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" local_memory="25769803776"/>
      <object type="PU" gp_index="4" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="Bridge" gp_index="5" bridge_type="0-1" bridge_pci="0000:[00-02]">
        <object type="Bridge" gp_index="6" bridge_type="1-1" bridge_pci="0000:[01-01]" pci_busid="0000:00:01.0" pci_type="0604 [8086:340a] [0000:0000] 00" pci_link_speed="8.0">
          <object type="PCIDev" gp_index="7" pci_busid="0000:01:00.0" pci_type="0302 [10de:06d2] [0000:0000] 00" pci_link_speed="8.0">
            <object type="OSDev" gp_index="8" name="cuda0" subtype="CUDA" osdev_type="5">
              <info name="GPUModel" value="Tesla M2070"/>
              <info name="CUDAGlobalMemorySize" value="6291456"/>
            </object>
          </object>
        </object>
        <object type="Bridge" gp_index="9" bridge_type="1-1" bridge_pci="0000:[02-02]" pci_busid="0000:00:02.0" pci_type="0604 [8086:340e] [0000:0000] 00" pci_link_speed="8.0">
          <object type="PCIDev" gp_index="10" pci_busid="0000:02:00.0" pci_type="0302 [10de:06d2] [0000:0000] 00" pci_link_speed="8.0">
            <object type="OSDev" gp_index="11" name="cuda1" subtype="CUDA" osdev_type="5">
              <info name="GPUModel" value="Tesla M2070"/>
              <info name="CUDAGlobalMemorySize" value="6291456"/>
            </object>
          </object>
        </object>
      </object>
    </object>
    <object type="Package" gp_index="12" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2">
      <info name="CPUVendor" value="GenuineIntel"/>
      <info name="CPUFamilyNumber" value="6"/>
      <info name="CPUModelNumber" value="44"/>
      <info name="CPUModel" value="Intel Xeon X5650"/>
      <object type="NUMANode" gp_index="13" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" local_memory="25769803776"/>
      <object type="PU" gp_index="14" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2"/>
      <object type="Bridge" gp_index="15" bridge_type="0-1" bridge_pci="0000:[80-81]">
        <object type="Bridge" gp_index="16" bridge_type="1-1" bridge_pci="0000:[81-81]" pci_busid="0000:80:01.0" pci_type="0604 [8086:340e] [0000:0000] 00" pci_link_speed="8.0">
          <object type="PCIDev" gp_index="17" pci_busid="0000:81:00.0" pci_type="0302 [10de:06d2] [0000:0000] 00" pci_link_speed="8.0">
            <object type="OSDev" gp_index="18" name="cuda2" subtype="CUDA" osdev_type="5">
              <info name="GPUModel" value="Tesla M2070"/>
              <info name="CUDAGlobalMemorySize" value="6291456"/>
            </object>
          </object>
        </object>
      </object>
    </object>
  </object>
</topology>
