<!-- A made-up machine. Document order is not bus order, and GPU 1 has a switch of its own. -->
<system version="1">
  <cpu numaid="3" arch="x86_64" vendor="GenuineIntel" familyid="6" modelid="79">
    <pci busid="0001:00:00.0" class="0x030200" link_speed="" link_width="0"/>
    <nic><net name="eth9" speed="10000"/></nic>
  </cpu>
  <cpu numaid="0" arch="x86_64" vendor="GenuineIntel" familyid="6" modelid="79">
    <pci busid="ffff:ff:01.0" class="0x060400" link_speed="8 GT/s" link_width="16">
      <pci busid="0000:10:00.0" class="0x030200" link_speed="8.0 GT/s PCIe" link_width="16">
        <gpu dev="2">
          <nvlink target="0000:10:00.0" count="2" tclass="0x030200"/>
          <nvlink target="0000:30:00.0" count="1" tclass="0x030200"/>
          <nvlink target="0000:30:00.0" count="2" tclass="0x030200"/>
          <nvlink target="0000:77:00.0" count="1" tclass="0x030200"/>
        </gpu>
      </pci>
      <pci busid="0000:11:00.0" class="0x060400" vendor="0x10b5">
        <pci busid="0000:20:00.0" class="0x030000"/>
      </pci>
      <pci busid="0000:12:00.0" class="0x020700">
        <nic><net name="mlx5_0" speed="100000" gdr="1"/></nic>
      </pci>
    </pci>
    <pci busid="0000:30:00.0"><gpu dev="0"/></pci>
    <pci busid="0000:31:00.0" class="0x030000" vendor="0x1a03" device="0x2000"/>
  </cpu>
</system>
