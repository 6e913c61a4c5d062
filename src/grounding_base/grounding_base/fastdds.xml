<?xml version="1.0" encoding="UTF-8"?>
<!-- Receive by UDP alone. All who write to a shared-memory port share its lock, so a process that
     freezes or dies while holding it leaves the reader deaf, even to the stop word.
     Discovery is left as it is. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="grounding" is_default_profile="true">
    <rtps>
      <defaultUnicastLocatorList>
        <locator><udpv4/></locator>
      </defaultUnicastLocatorList>
    </rtps>
  </participant>
</profiles>
