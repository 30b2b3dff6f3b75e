<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" gp_index="1" os_index="0" cpuset="0x3" complete_cpuset="0x3" nodeset="0x3" complete_nodeset="0x3">
    <info name="Description" value="DGX-1: eight V100s in an NVLink cube mesh, with a NIC for each two"/>
    <object type="Package" gp_index="2" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1">
      <info name="CPUVendor" value="GenuineIntel"/>
      <info name="CPUFamilyNumber" value="6"/>
      <info name="CPUModelNumber" value="79"/>
      <info name="CPUModel" value="Intel Xeon E5-2698 v4"/>
      <object type="NUMANode" gp_index="3" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" local_memory="274877906944"/>
      <object type="PU" gp_index="4" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="Bridge" gp_index="5" bridge_type="0-1" bridge_pci="0000:[00-0a]">
        <object type="Bridge" gp_index="6" bridge_type="1-1" bridge_pci="0000:[01-05]" pci_busid="0000:00:01.0" pci_type="0604 [8086:6f04] [0000:0000] 00" pci_link_speed="15.75">
          <object type="Bridge" gp_index="7" bridge_type="1-1" bridge_pci="0000:[02-05]" pci_busid="0000:01:00.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
            <object type="Bridge" gp_index="8" bridge_type="1-1" bridge_pci="0000:[03-03]" pci_busid="0000:02:00.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="9" pci_busid="0000:03:00.0" pci_type="0207 [15b3:1013] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="10" name="mlx5_0" osdev_type="3"/>
              </object>
            </object>
            <object type="Bridge" gp_index="11" bridge_type="1-1" bridge_pci="0000:[04-04]" pci_busid="0000:02:04.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="12" pci_busid="0000:04:00.0" pci_type="0302 [10de:1db1] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="13" name="cuda0" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="Tesla V100-SXM2-16GB"/>
                  <info name="CUDAGlobalMemorySize" value="16777216"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="14" bridge_type="1-1" bridge_pci="0000:[05-05]" pci_busid="0000:02:08.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="15" pci_busid="0000:05:00.0" pci_type="0302 [10de:1db1] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="16" name="cuda1" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="Tesla V100-SXM2-16GB"/>
                  <info name="CUDAGlobalMemorySize" value="16777216"/>
                </object>
              </object>
            </object>
          </object>
        </object>
        <object type="Bridge" gp_index="17" bridge_type="1-1" bridge_pci="0000:[06-0a]" pci_busid="0000:00:02.0" pci_type="0604 [8086:6f08] [0000:0000] 00" pci_link_speed="15.75">
          <object type="Bridge" gp_index="18" bridge_type="1-1" bridge_pci="0000:[07-0a]" pci_busid="0000:06:00.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
            <object type="Bridge" gp_index="19" bridge_type="1-1" bridge_pci="0000:[08-08]" pci_busid="0000:07:00.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="20" pci_busid="0000:08:00.0" pci_type="0207 [15b3:1013] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="21" name="mlx5_1" osdev_type="3"/>
              </object>
            </object>
            <object type="Bridge" gp_index="22" bridge_type="1-1" bridge_pci="0000:[09-09]" pci_busid="0000:07:04.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="23" pci_busid="0000:09:00.0" pci_type="0302 [10de:1db1] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="24" name="cuda2" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="Tesla V100-SXM2-16GB"/>
                  <info name="CUDAGlobalMemorySize" value="16777216"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="25" bridge_type="1-1" bridge_pci="0000:[0a-0a]" pci_busid="0000:07:08.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="26" pci_busid="0000:0a:00.0" pci_type="0302 [10de:1db1] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="27" name="cuda3" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="Tesla V100-SXM2-16GB"/>
                  <info name="CUDAGlobalMemorySize" value="16777216"/>
                </object>
              </object>
            </object>
          </object>
        </object>
      </object>
    </object>
    <object type="Package" gp_index="28" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2">
      <info name="CPUVendor" value="GenuineIntel"/>
      <info name="CPUFamilyNumber" value="6"/>
      <info name="CPUModelNumber" value="79"/>
      <info name="CPUModel" value="Intel Xeon E5-2698 v4"/>
      <object type="NUMANode" gp_index="29" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" local_memory="274877906944"/>
      <object type="PU" gp_index="30" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2"/>
      <object type="Bridge" gp_index="31" bridge_type="0-1" bridge_pci="0000:[80-8a]">
        <object type="Bridge" gp_index="32" bridge_type="1-1" bridge_pci="0000:[81-85]" pci_busid="0000:80:01.0" pci_type="0604 [8086:6f04] [0000:0000] 00" pci_link_speed="15.75">
          <object type="Bridge" gp_index="33" bridge_type="1-1" bridge_pci="0000:[82-85]" pci_busid="0000:81:00.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
            <object type="Bridge" gp_index="34" bridge_type="1-1" bridge_pci="0000:[83-83]" pci_busid="0000:82:00.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="35" pci_busid="0000:83:00.0" pci_type="0207 [15b3:1013] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="36" name="mlx5_2" osdev_type="3"/>
              </object>
            </object>
            <object type="Bridge" gp_index="37" bridge_type="1-1" bridge_pci="0000:[84-84]" pci_busid="0000:82:04.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="38" pci_busid="0000:84:00.0" pci_type="0302 [10de:1db1] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="39" name="cuda4" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="Tesla V100-SXM2-16GB"/>
                  <info name="CUDAGlobalMemorySize" value="16777216"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="40" bridge_type="1-1" bridge_pci="0000:[85-85]" pci_busid="0000:82:08.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="41" pci_busid="0000:85:00.0" pci_type="0302 [10de:1db1] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="42" name="cuda5" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="Tesla V100-SXM2-16GB"/>
                  <info name="CUDAGlobalMemorySize" value="16777216"/>
                </object>
              </object>
            </object>
          </object>
        </object>
        <object type="Bridge" gp_index="43" bridge_type="1-1" bridge_pci="0000:[86-8a]" pci_busid="0000:80:02.0" pci_type="0604 [8086:6f08] [0000:0000] 00" pci_link_speed="15.75">
          <object type="Bridge" gp_index="44" bridge_type="1-1" bridge_pci="0000:[87-8a]" pci_busid="0000:86:00.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
            <object type="Bridge" gp_index="45" bridge_type="1-1" bridge_pci="0000:[88-88]" pci_busid="0000:87:00.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="46" pci_busid="0000:88:00.0" pci_type="0207 [15b3:1013] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="47" name="mlx5_3" osdev_type="3"/>
              </object>
            </object>
            <object type="Bridge" gp_index="48" bridge_type="1-1" bridge_pci="0000:[89-89]" pci_busid="0000:87:04.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="49" pci_busid="0000:89:00.0" pci_type="0302 [10de:1db1] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="50" name="cuda6" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="Tesla V100-SXM2-16GB"/>
                  <info name="CUDAGlobalMemorySize" value="16777216"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="51" bridge_type="1-1" bridge_pci="0000:[8a-8a]" pci_busid="0000:87:08.0" pci_type="0604 [10b5:8764] [0000:0000] 00" pci_link_speed="15.75">
              <object type="PCIDev" gp_index="52" pci_busid="0000:8a:00.0" pci_type="0302 [10de:1db1] [0000:0000] 00" pci_link_speed="15.75">
                <object type="OSDev" gp_index="53" name="cuda7" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="Tesla V100-SXM2-16GB"/>
                  <info name="CUDAGlobalMemorySize" value="16777216"/>
                </object>
              </object>
            </object>
          </object>
        </object>
      </object>
    </object>
  </object>
  <distances2hetero nbobjs="8" kind="25" name="NVLinkBandwidth">
    <indexes length="72">OSDev:13 OSDev:16 OSDev:24 OSDev:27 OSDev:39 OSDev:42 OSDev:50 OSDev:53 </indexes>
    <u64values length="32">0 25000 25000 50000 50000 0 0 0 </u64values>
    <u64values length="32">25000 0 50000 25000 0 50000 0 0 </u64values>
    <u64values length="32">25000 50000 0 50000 0 0 25000 0 </u64values>
    <u64values length="32">50000 25000 50000 0 0 0 0 25000 </u64values>
    <u64values length="32">50000 0 0 0 0 25000 25000 50000 </u64values>
    <u64values length="32">0 50000 0 0 25000 0 50000 25000 </u64values>
    <u64values length="32">0 0 25000 0 25000 50000 0 50000 </u64values>
    <u64values length="32">0 0 0 25000 50000 25000 50000 0 </u64values>
  </distances2hetero>
</topology>
