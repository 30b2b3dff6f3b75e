<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" gp_index="1" os_index="0" cpuset="0x3" complete_cpuset="0x3" nodeset="0x3" complete_nodeset="0x3">
    <info name="Description" value="HGX: eight H100s on four NVSwitches, with a NIC for each"/>
    <object type="Package" gp_index="2" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1">
      <info name="CPUVendor" value="GenuineIntel"/>
      <info name="CPUFamilyNumber" value="6"/>
      <info name="CPUModelNumber" value="143"/>
      <info name="CPUModel" value="Intel Xeon Platinum 8480C"/>
      <object type="NUMANode" gp_index="3" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" local_memory="1099511627776"/>
      <object type="PU" gp_index="4" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="Bridge" gp_index="5" bridge_type="0-1" bridge_pci="0000:[00-04]">
        <object type="Bridge" gp_index="6" bridge_type="1-1" bridge_pci="0000:[01-04]" pci_busid="0000:00:01.0" pci_type="0604 [8086:352a] [0000:0000] 00" pci_link_speed="63.02">
          <object type="Bridge" gp_index="7" bridge_type="1-1" bridge_pci="0000:[02-04]" pci_busid="0000:01:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
            <object type="Bridge" gp_index="8" bridge_type="1-1" bridge_pci="0000:[03-03]" pci_busid="0000:02:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="9" pci_busid="0000:03:00.0" pci_type="0302 [10de:2330] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="10" name="cuda0" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="NVIDIA H100 80GB HBM3"/>
                  <info name="CUDAGlobalMemorySize" value="83886080"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="11" bridge_type="1-1" bridge_pci="0000:[04-04]" pci_busid="0000:02:04.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="12" pci_busid="0000:04:00.0" pci_type="0207 [15b3:1021] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="13" name="mlx5_0" osdev_type="3"/>
              </object>
            </object>
          </object>
        </object>
      </object>
      <object type="Bridge" gp_index="14" bridge_type="0-1" bridge_pci="0000:[10-14]">
        <object type="Bridge" gp_index="15" bridge_type="1-1" bridge_pci="0000:[11-14]" pci_busid="0000:10:01.0" pci_type="0604 [8086:352a] [0000:0000] 00" pci_link_speed="63.02">
          <object type="Bridge" gp_index="16" bridge_type="1-1" bridge_pci="0000:[12-14]" pci_busid="0000:11:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
            <object type="Bridge" gp_index="17" bridge_type="1-1" bridge_pci="0000:[13-13]" pci_busid="0000:12:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="18" pci_busid="0000:13:00.0" pci_type="0302 [10de:2330] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="19" name="cuda1" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="NVIDIA H100 80GB HBM3"/>
                  <info name="CUDAGlobalMemorySize" value="83886080"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="20" bridge_type="1-1" bridge_pci="0000:[14-14]" pci_busid="0000:12:04.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="21" pci_busid="0000:14:00.0" pci_type="0207 [15b3:1021] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="22" name="mlx5_1" osdev_type="3"/>
              </object>
            </object>
          </object>
        </object>
      </object>
      <object type="Bridge" gp_index="23" bridge_type="0-1" bridge_pci="0000:[20-24]">
        <object type="Bridge" gp_index="24" bridge_type="1-1" bridge_pci="0000:[21-24]" pci_busid="0000:20:01.0" pci_type="0604 [8086:352a] [0000:0000] 00" pci_link_speed="63.02">
          <object type="Bridge" gp_index="25" bridge_type="1-1" bridge_pci="0000:[22-24]" pci_busid="0000:21:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
            <object type="Bridge" gp_index="26" bridge_type="1-1" bridge_pci="0000:[23-23]" pci_busid="0000:22:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="27" pci_busid="0000:23:00.0" pci_type="0302 [10de:2330] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="28" name="cuda2" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="NVIDIA H100 80GB HBM3"/>
                  <info name="CUDAGlobalMemorySize" value="83886080"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="29" bridge_type="1-1" bridge_pci="0000:[24-24]" pci_busid="0000:22:04.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="30" pci_busid="0000:24:00.0" pci_type="0207 [15b3:1021] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="31" name="mlx5_2" osdev_type="3"/>
              </object>
            </object>
          </object>
        </object>
      </object>
      <object type="Bridge" gp_index="32" bridge_type="0-1" bridge_pci="0000:[30-34]">
        <object type="Bridge" gp_index="33" bridge_type="1-1" bridge_pci="0000:[31-34]" pci_busid="0000:30:01.0" pci_type="0604 [8086:352a] [0000:0000] 00" pci_link_speed="63.02">
          <object type="Bridge" gp_index="34" bridge_type="1-1" bridge_pci="0000:[32-34]" pci_busid="0000:31:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
            <object type="Bridge" gp_index="35" bridge_type="1-1" bridge_pci="0000:[33-33]" pci_busid="0000:32:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="36" pci_busid="0000:33:00.0" pci_type="0302 [10de:2330] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="37" name="cuda3" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="NVIDIA H100 80GB HBM3"/>
                  <info name="CUDAGlobalMemorySize" value="83886080"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="38" bridge_type="1-1" bridge_pci="0000:[34-34]" pci_busid="0000:32:04.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="39" pci_busid="0000:34:00.0" pci_type="0207 [15b3:1021] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="40" name="mlx5_3" osdev_type="3"/>
              </object>
            </object>
          </object>
        </object>
      </object>
      <object type="Bridge" gp_index="41" bridge_type="0-1" bridge_pci="0000:[40-46]">
        <object type="Bridge" gp_index="42" bridge_type="1-1" bridge_pci="0000:[41-46]" pci_busid="0000:40:01.0" pci_type="0604 [8086:352a] [0000:0000] 00" pci_link_speed="1.97">
          <object type="Bridge" gp_index="43" bridge_type="1-1" bridge_pci="0000:[42-46]" pci_busid="0000:41:00.0" pci_type="0604 [11f8:4128] [0000:0000] 00" pci_link_speed="1.97">
            <object type="Bridge" gp_index="44" bridge_type="1-1" bridge_pci="0000:[43-43]" pci_busid="0000:42:00.0" pci_type="0604 [11f8:4128] [0000:0000] 00" pci_link_speed="1.97">
              <object type="PCIDev" gp_index="45" subtype="NVSwitch" pci_busid="0000:43:00.0" pci_type="0680 [10de:22a3] [0000:0000] 00" pci_link_speed="1.97"/>
            </object>
            <object type="Bridge" gp_index="46" bridge_type="1-1" bridge_pci="0000:[44-44]" pci_busid="0000:42:04.0" pci_type="0604 [11f8:4128] [0000:0000] 00" pci_link_speed="1.97">
              <object type="PCIDev" gp_index="47" subtype="NVSwitch" pci_busid="0000:44:00.0" pci_type="0680 [10de:22a3] [0000:0000] 00" pci_link_speed="1.97"/>
            </object>
            <object type="Bridge" gp_index="48" bridge_type="1-1" bridge_pci="0000:[45-45]" pci_busid="0000:42:08.0" pci_type="0604 [11f8:4128] [0000:0000] 00" pci_link_speed="1.97">
              <object type="PCIDev" gp_index="49" subtype="NVSwitch" pci_busid="0000:45:00.0" pci_type="0680 [10de:22a3] [0000:0000] 00" pci_link_speed="1.97"/>
            </object>
            <object type="Bridge" gp_index="50" bridge_type="1-1" bridge_pci="0000:[46-46]" pci_busid="0000:42:0c.0" pci_type="0604 [11f8:4128] [0000:0000] 00" pci_link_speed="1.97">
              <object type="PCIDev" gp_index="51" subtype="NVSwitch" pci_busid="0000:46:00.0" pci_type="0680 [10de:22a3] [0000:0000] 00" pci_link_speed="1.97"/>
            </object>
          </object>
        </object>
      </object>
    </object>
    <object type="Package" gp_index="52" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2">
      <info name="CPUVendor" value="GenuineIntel"/>
      <info name="CPUFamilyNumber" value="6"/>
      <info name="CPUModelNumber" value="143"/>
      <info name="CPUModel" value="Intel Xeon Platinum 8480C"/>
      <object type="NUMANode" gp_index="53" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" local_memory="1099511627776"/>
      <object type="PU" gp_index="54" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2"/>
      <object type="Bridge" gp_index="55" bridge_type="0-1" bridge_pci="0000:[80-84]">
        <object type="Bridge" gp_index="56" bridge_type="1-1" bridge_pci="0000:[81-84]" pci_busid="0000:80:01.0" pci_type="0604 [8086:352a] [0000:0000] 00" pci_link_speed="63.02">
          <object type="Bridge" gp_index="57" bridge_type="1-1" bridge_pci="0000:[82-84]" pci_busid="0000:81:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
            <object type="Bridge" gp_index="58" bridge_type="1-1" bridge_pci="0000:[83-83]" pci_busid="0000:82:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="59" pci_busid="0000:83:00.0" pci_type="0302 [10de:2330] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="60" name="cuda4" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="NVIDIA H100 80GB HBM3"/>
                  <info name="CUDAGlobalMemorySize" value="83886080"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="61" bridge_type="1-1" bridge_pci="0000:[84-84]" pci_busid="0000:82:04.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="62" pci_busid="0000:84:00.0" pci_type="0207 [15b3:1021] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="63" name="mlx5_4" osdev_type="3"/>
              </object>
            </object>
          </object>
        </object>
      </object>
      <object type="Bridge" gp_index="64" bridge_type="0-1" bridge_pci="0000:[90-94]">
        <object type="Bridge" gp_index="65" bridge_type="1-1" bridge_pci="0000:[91-94]" pci_busid="0000:90:01.0" pci_type="0604 [8086:352a] [0000:0000] 00" pci_link_speed="63.02">
          <object type="Bridge" gp_index="66" bridge_type="1-1" bridge_pci="0000:[92-94]" pci_busid="0000:91:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
            <object type="Bridge" gp_index="67" bridge_type="1-1" bridge_pci="0000:[93-93]" pci_busid="0000:92:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="68" pci_busid="0000:93:00.0" pci_type="0302 [10de:2330] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="69" name="cuda5" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="NVIDIA H100 80GB HBM3"/>
                  <info name="CUDAGlobalMemorySize" value="83886080"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="70" bridge_type="1-1" bridge_pci="0000:[94-94]" pci_busid="0000:92:04.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="71" pci_busid="0000:94:00.0" pci_type="0207 [15b3:1021] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="72" name="mlx5_5" osdev_type="3"/>
              </object>
            </object>
          </object>
        </object>
      </object>
      <object type="Bridge" gp_index="73" bridge_type="0-1" bridge_pci="0000:[a0-a4]">
        <object type="Bridge" gp_index="74" bridge_type="1-1" bridge_pci="0000:[a1-a4]" pci_busid="0000:a0:01.0" pci_type="0604 [8086:352a] [0000:0000] 00" pci_link_speed="63.02">
          <object type="Bridge" gp_index="75" bridge_type="1-1" bridge_pci="0000:[a2-a4]" pci_busid="0000:a1:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
            <object type="Bridge" gp_index="76" bridge_type="1-1" bridge_pci="0000:[a3-a3]" pci_busid="0000:a2:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="77" pci_busid="0000:a3:00.0" pci_type="0302 [10de:2330] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="78" name="cuda6" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="NVIDIA H100 80GB HBM3"/>
                  <info name="CUDAGlobalMemorySize" value="83886080"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="79" bridge_type="1-1" bridge_pci="0000:[a4-a4]" pci_busid="0000:a2:04.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="80" pci_busid="0000:a4:00.0" pci_type="0207 [15b3:1021] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="81" name="mlx5_6" osdev_type="3"/>
              </object>
            </object>
          </object>
        </object>
      </object>
      <object type="Bridge" gp_index="82" bridge_type="0-1" bridge_pci="0000:[b0-b4]">
        <object type="Bridge" gp_index="83" bridge_type="1-1" bridge_pci="0000:[b1-b4]" pci_busid="0000:b0:01.0" pci_type="0604 [8086:352a] [0000:0000] 00" pci_link_speed="63.02">
          <object type="Bridge" gp_index="84" bridge_type="1-1" bridge_pci="0000:[b2-b4]" pci_busid="0000:b1:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
            <object type="Bridge" gp_index="85" bridge_type="1-1" bridge_pci="0000:[b3-b3]" pci_busid="0000:b2:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="86" pci_busid="0000:b3:00.0" pci_type="0302 [10de:2330] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="87" name="cuda7" subtype="CUDA" osdev_type="5">
                  <info name="GPUModel" value="NVIDIA H100 80GB HBM3"/>
                  <info name="CUDAGlobalMemorySize" value="83886080"/>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="88" bridge_type="1-1" bridge_pci="0000:[b4-b4]" pci_busid="0000:b2:04.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="63.02">
              <object type="PCIDev" gp_index="89" pci_busid="0000:b4:00.0" pci_type="0207 [15b3:1021] [0000:0000] 00" pci_link_speed="63.02">
                <object type="OSDev" gp_index="90" name="mlx5_7" osdev_type="3"/>
              </object>
            </object>
          </object>
        </object>
      </object>
    </object>
  </object>
  <distances2hetero nbobjs="12" kind="25" name="NVLinkBandwidth">
    <indexes length="112">OSDev:10 OSDev:19 OSDev:28 OSDev:37 OSDev:60 OSDev:69 OSDev:78 OSDev:87 PCIDev:45 PCIDev:47 PCIDev:49 PCIDev:51 </indexes>
    <u64values length="44">0 0 0 0 0 0 0 0 100000 125000 125000 100000 </u64values>
    <u64values length="44">0 0 0 0 0 0 0 0 100000 125000 125000 100000 </u64values>
    <u64values length="44">0 0 0 0 0 0 0 0 100000 125000 125000 100000 </u64values>
    <u64values length="44">0 0 0 0 0 0 0 0 100000 125000 125000 100000 </u64values>
    <u64values length="44">0 0 0 0 0 0 0 0 100000 125000 125000 100000 </u64values>
    <u64values length="44">0 0 0 0 0 0 0 0 100000 125000 125000 100000 </u64values>
    <u64values length="44">0 0 0 0 0 0 0 0 100000 125000 125000 100000 </u64values>
    <u64values length="44">0 0 0 0 0 0 0 0 100000 125000 125000 100000 </u64values>
    <u64values length="64">100000 100000 100000 100000 100000 100000 100000 100000 0 0 0 0 </u64values>
    <u64values length="64">125000 125000 125000 125000 125000 125000 125000 125000 0 0 0 0 </u64values>
    <u64values length="64">125000 125000 125000 125000 125000 125000 125000 125000 0 0 0 0 </u64values>
    <u64values length="64">100000 100000 100000 100000 100000 100000 100000 100000 0 0 0 0 </u64values>
  </distances2hetero>
</topology>
