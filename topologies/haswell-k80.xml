<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" gp_index="1" os_index="0" cpuset="0x3" complete_cpuset="0x3" nodeset="0x3" complete_nodeset="0x3">
    <info name="Description" value="Two Haswell sockets, each with four dual-GPU K80 boards and a NIC"/>
    <object type="Package" gp_index="2" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1">
      <info name="CPUVendor" value="GenuineIntel"/>
      <info name="CPUFamilyNumber" value="6"/>
      <info name="CPUModelNumber" value="63"/>
      <info name="CPUModel" value="Intel Xeon E5-2680 v3"/>
      <object type="NUMANode" gp_index="3" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" local_memory="137438953472"/>
      <object type="PU" gp_index="4" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"/>
      <object type="Bridge" gp_index="5" bridge_type="0-1" bridge_pci="0000:[00-15]">
        <object type="Bridge" gp_index="6" bridge_type="1-1" bridge_pci="0000:[01-01]" pci_busid="0000:00:01.0" pci_type="0604 [8086:2f02] [0000:0000] 00" pci_link_speed="7.88">
          <object type="PCIDev" gp_index="7" pci_busid="0000:01:00.0" pci_type="0207 [15b3:1011] [0000:0000] 00" pci_link_speed="7.88">
            <object type="OSDev" gp_index="8" name="mlx5_0" osdev_type="3"/>
          </object>
        </object>
        <object type="Bridge" gp_index="9" bridge_type="1-1" bridge_pci="0000:[02-0b]" pci_busid="0000:00:02.0" pci_type="0604 [8086:2f04] [0000:0000] 00" pci_link_speed="15.75">
          <object type="Bridge" gp_index="10" bridge_type="1-1" bridge_pci="0000:[03-0b]" pci_busid="0000:02:00.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
            <object type="Bridge" gp_index="11" bridge_type="1-1" bridge_pci="0000:[04-07]" pci_busid="0000:03:00.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
              <object type="Bridge" gp_index="12" bridge_type="1-1" bridge_pci="0000:[05-07]" pci_busid="0000:04:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                <object type="Bridge" gp_index="13" bridge_type="1-1" bridge_pci="0000:[06-06]" pci_busid="0000:05:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="14" pci_busid="0000:06:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="15" name="cuda0" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
                <object type="Bridge" gp_index="16" bridge_type="1-1" bridge_pci="0000:[07-07]" pci_busid="0000:05:04.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="17" pci_busid="0000:07:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="18" name="cuda1" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="19" bridge_type="1-1" bridge_pci="0000:[08-0b]" pci_busid="0000:03:04.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
              <object type="Bridge" gp_index="20" bridge_type="1-1" bridge_pci="0000:[09-0b]" pci_busid="0000:08:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                <object type="Bridge" gp_index="21" bridge_type="1-1" bridge_pci="0000:[0a-0a]" pci_busid="0000:09:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="22" pci_busid="0000:0a:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="23" name="cuda2" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
                <object type="Bridge" gp_index="24" bridge_type="1-1" bridge_pci="0000:[0b-0b]" pci_busid="0000:09:04.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="25" pci_busid="0000:0b:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="26" name="cuda3" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
              </object>
            </object>
          </object>
        </object>
        <object type="Bridge" gp_index="27" bridge_type="1-1" bridge_pci="0000:[0c-15]" pci_busid="0000:00:03.0" pci_type="0604 [8086:2f08] [0000:0000] 00" pci_link_speed="15.75">
          <object type="Bridge" gp_index="28" bridge_type="1-1" bridge_pci="0000:[0d-15]" pci_busid="0000:0c:00.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
            <object type="Bridge" gp_index="29" bridge_type="1-1" bridge_pci="0000:[0e-11]" pci_busid="0000:0d:00.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
              <object type="Bridge" gp_index="30" bridge_type="1-1" bridge_pci="0000:[0f-11]" pci_busid="0000:0e:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                <object type="Bridge" gp_index="31" bridge_type="1-1" bridge_pci="0000:[10-10]" pci_busid="0000:0f:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="32" pci_busid="0000:10:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="33" name="cuda4" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
                <object type="Bridge" gp_index="34" bridge_type="1-1" bridge_pci="0000:[11-11]" pci_busid="0000:0f:04.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="35" pci_busid="0000:11:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="36" name="cuda5" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="37" bridge_type="1-1" bridge_pci="0000:[12-15]" pci_busid="0000:0d:04.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
              <object type="Bridge" gp_index="38" bridge_type="1-1" bridge_pci="0000:[13-15]" pci_busid="0000:12:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                <object type="Bridge" gp_index="39" bridge_type="1-1" bridge_pci="0000:[14-14]" pci_busid="0000:13:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="40" pci_busid="0000:14:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="41" name="cuda6" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
                <object type="Bridge" gp_index="42" bridge_type="1-1" bridge_pci="0000:[15-15]" pci_busid="0000:13:04.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="43" pci_busid="0000:15:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="44" name="cuda7" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
              </object>
            </object>
          </object>
        </object>
      </object>
    </object>
    <object type="Package" gp_index="45" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2">
      <info name="CPUVendor" value="GenuineIntel"/>
      <info name="CPUFamilyNumber" value="6"/>
      <info name="CPUModelNumber" value="63"/>
      <info name="CPUModel" value="Intel Xeon E5-2680 v3"/>
      <object type="NUMANode" gp_index="46" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" local_memory="137438953472"/>
      <object type="PU" gp_index="47" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2"/>
      <object type="Bridge" gp_index="48" bridge_type="0-1" bridge_pci="0000:[80-95]">
        <object type="Bridge" gp_index="49" bridge_type="1-1" bridge_pci="0000:[81-81]" pci_busid="0000:80:01.0" pci_type="0604 [8086:2f02] [0000:0000] 00" pci_link_speed="7.88">
          <object type="PCIDev" gp_index="50" pci_busid="0000:81:00.0" pci_type="0207 [15b3:1011] [0000:0000] 00" pci_link_speed="7.88">
            <object type="OSDev" gp_index="51" name="mlx5_1" osdev_type="3"/>
          </object>
        </object>
        <object type="Bridge" gp_index="52" bridge_type="1-1" bridge_pci="0000:[82-8b]" pci_busid="0000:80:02.0" pci_type="0604 [8086:2f04] [0000:0000] 00" pci_link_speed="15.75">
          <object type="Bridge" gp_index="53" bridge_type="1-1" bridge_pci="0000:[83-8b]" pci_busid="0000:82:00.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
            <object type="Bridge" gp_index="54" bridge_type="1-1" bridge_pci="0000:[84-87]" pci_busid="0000:83:00.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
              <object type="Bridge" gp_index="55" bridge_type="1-1" bridge_pci="0000:[85-87]" pci_busid="0000:84:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                <object type="Bridge" gp_index="56" bridge_type="1-1" bridge_pci="0000:[86-86]" pci_busid="0000:85:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="57" pci_busid="0000:86:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="58" name="cuda8" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
                <object type="Bridge" gp_index="59" bridge_type="1-1" bridge_pci="0000:[87-87]" pci_busid="0000:85:04.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="60" pci_busid="0000:87:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="61" name="cuda9" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="62" bridge_type="1-1" bridge_pci="0000:[88-8b]" pci_busid="0000:83:04.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
              <object type="Bridge" gp_index="63" bridge_type="1-1" bridge_pci="0000:[89-8b]" pci_busid="0000:88:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                <object type="Bridge" gp_index="64" bridge_type="1-1" bridge_pci="0000:[8a-8a]" pci_busid="0000:89:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="65" pci_busid="0000:8a:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="66" name="cuda10" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
                <object type="Bridge" gp_index="67" bridge_type="1-1" bridge_pci="0000:[8b-8b]" pci_busid="0000:89:04.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="68" pci_busid="0000:8b:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="69" name="cuda11" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
              </object>
            </object>
          </object>
        </object>
        <object type="Bridge" gp_index="70" bridge_type="1-1" bridge_pci="0000:[8c-95]" pci_busid="0000:80:03.0" pci_type="0604 [8086:2f08] [0000:0000] 00" pci_link_speed="15.75">
          <object type="Bridge" gp_index="71" bridge_type="1-1" bridge_pci="0000:[8d-95]" pci_busid="0000:8c:00.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
            <object type="Bridge" gp_index="72" bridge_type="1-1" bridge_pci="0000:[8e-91]" pci_busid="0000:8d:00.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
              <object type="Bridge" gp_index="73" bridge_type="1-1" bridge_pci="0000:[8f-91]" pci_busid="0000:8e:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                <object type="Bridge" gp_index="74" bridge_type="1-1" bridge_pci="0000:[90-90]" pci_busid="0000:8f:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="75" pci_busid="0000:90:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="76" name="cuda12" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
                <object type="Bridge" gp_index="77" bridge_type="1-1" bridge_pci="0000:[91-91]" pci_busid="0000:8f:04.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="78" pci_busid="0000:91:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="79" name="cuda13" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
              </object>
            </object>
            <object type="Bridge" gp_index="80" bridge_type="1-1" bridge_pci="0000:[92-95]" pci_busid="0000:8d:04.0" pci_type="0604 [10b5:8796] [0000:0000] 00" pci_link_speed="15.75">
              <object type="Bridge" gp_index="81" bridge_type="1-1" bridge_pci="0000:[93-95]" pci_busid="0000:92:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                <object type="Bridge" gp_index="82" bridge_type="1-1" bridge_pci="0000:[94-94]" pci_busid="0000:93:00.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="83" pci_busid="0000:94:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="84" name="cuda14" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
                <object type="Bridge" gp_index="85" bridge_type="1-1" bridge_pci="0000:[95-95]" pci_busid="0000:93:04.0" pci_type="0604 [10b5:8747] [0000:0000] 00" pci_link_speed="15.75">
                  <object type="PCIDev" gp_index="86" pci_busid="0000:95:00.0" pci_type="0302 [10de:102d] [0000:0000] 00" pci_link_speed="15.75">
                    <object type="OSDev" gp_index="87" name="cuda15" subtype="CUDA" osdev_type="5">
                      <info name="GPUModel" value="Tesla K80"/>
                      <info name="CUDAGlobalMemorySize" value="12582912"/>
                    </object>
                  </object>
                </object>
              </object>
            </object>
          </object>
        </object>
      </object>
    </object>
  </object>
</topology>
