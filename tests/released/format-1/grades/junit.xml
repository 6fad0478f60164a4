<?xml version='1.0' encoding='utf-8'?>
<testsuites name="schedlab" tests="6" failures="1" errors="1">
  <testsuite name="ada" tests="4" failures="0" errors="0">
    <testcase classname="ps1/wrong-disk" name="serving" />
    <testcase classname="ps1/wrong-disk" name="by-rule" />
    <testcase classname="ps1/wrong-disk" name="same-service" />
    <testcase classname="ps1/wrong-disk" name="true-labels" />
  </testsuite>
  <testsuite name="bob" tests="1" failures="1" errors="0">
    <testcase classname="ps1/wrong-disk" name="flagged">
      <failure message="Flagged: the journal was recorded by ada, not by bob." />
    </testcase>
  </testsuite>
  <testsuite name="cy" tests="1" failures="0" errors="1">
    <testcase classname="ps1/wrong-disk" name="missing">
      <error message="Nothing was handed in." />
    </testcase>
  </testsuite>
</testsuites>